#include "similar/anonymous.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/cells.hpp"
#include "source/lexer.hpp"

namespace judge::similar {
namespace {

void addNameParts(const ComparedProgram& program, WordSet& parts) {
  static const Pattern part(R"([\p{L}\p{M}]{3,}|\p{Han}{2}|\d{4,})");
  const std::string key = program.student.substr(program.student.find_last_of('/') + 1);
  for (const Pattern::Match& match : part.findAll(key + " " + program.name)) parts.insert(match.groups[0]);
}

std::string withoutNames(const SourceFile& file, const WordSet& parts) {
  // Parts hold only letters and digits, and a longer one must be tried first.
  const Pattern name("(?i)" + joined({parts.rbegin(), parts.rend()}, "|"));
  std::string text;
  std::size_t done = 0;
  for (const source::Token& token :
       source::tokensOf(file.text, source::syntaxOf(file.name), source::Comments::Keep)) {
    text.append(file.text, done, token.offset - done);
    done = token.end();
    const bool isDocstring =
        token.startsLine && (token.text.starts_with(R"(""")") || token.text.starts_with("'''"));
    if (source::holdsCells(file) && source::isCellHeading(token.text) &&
        (token.offset == 0 || file.text[token.offset - 1] == '\n')) {
      text.append(token.text);
      continue;
    }
    if (token.kind == source::TokenKind::Comment || isDocstring) {
      text.append(std::ranges::count(token.text, '\n'), '\n');
      continue;
    }
    std::size_t kept = 0;
    if (!parts.empty() && token.kind != source::TokenKind::Keyword &&
        token.kind != source::TokenKind::Symbol) {
      for (const Pattern::Match& match : name.findAll(token.text)) {
        text.append(token.text.substr(kept, match.begin - kept)).append("xxx");
        kept = match.end;
      }
    }
    text.append(token.text.substr(kept));
  }
  return text.append(file.text, done);
}

}  // namespace

void hideNames(std::vector<Similarity>& problems) {
  // The order of the numbers must not be that of the names, nor one that a list of the class gives away.
  std::map<std::string, std::string> secrets;
  for (const Similarity& problem : problems) {
    for (const ComparedProgram& program : problem.programs) {
      for (const SourceFile& file : program.files)
        secrets[program.student] = sha256(secrets[program.student] + program.student + file.text);
    }
  }
  std::map<std::string, std::size_t> numbers;
  for (const auto& [student, secret] : secrets) numbers[secret] = 0;
  std::size_t count = 0;
  for (auto& [secret, number] : numbers) number = ++count;

  for (Similarity& problem : problems) {
    std::map<std::size_t, WordSet> parts;
    std::vector<WordSet> own(problem.programs.size());
    for (std::size_t i = 0; i < own.size(); ++i) addNameParts(problem.programs[i], own[i]);
    for (const AlikePair& pair : problem.pairs) {
      for (const std::size_t program : {pair.a, pair.b}) {
        for (const std::size_t author : {pair.a, pair.b}) {
          if (author == program || pair.score >= Similarity::kCutoff)
            parts[program].insert(own[author].begin(), own[author].end());
        }
      }
    }
    for (const auto& [program, names] : parts) {
      std::size_t files = 0;
      for (SourceFile& file : problem.programs[program].files)
        file = {
            fmt::format("file{}{}", ++files,
                        source::syntaxOf(file.name) == source::Syntax::Unknown ? "" : extensionOf(file.name)),
            withoutNames(file, names)};
    }
    for (ComparedProgram& program : problem.programs) {
      program.student = fmt::format("{} {}", program.isPast ? "Past student" : "Student",
                                    numbers[secrets[program.student]]);
      program.name.clear();
    }
    std::ranges::fill(problem.leftOut, "a submission that could not be read");
  }
}

}  // namespace judge::similar
