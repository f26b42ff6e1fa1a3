#include "grading/unit_messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/unit_source.hpp"
#include "source/diagnostics.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kMostSentences = 20;

using source::Diagnostic;

/// An error or a warning, and whose code it is about.
struct Complaint : Diagnostic {
  bool isInProgram = false;
  std::string testLine;  ///< The line of the tests that led to it, if one did.
};

const SourceFile* fileCalled(const SourceFiles& files, const std::string& path) {
  const auto found = std::ranges::find(files, fs::path(path).lexically_normal().string(), &SourceFile::name);
  return found != files.end() ? &*found : nullptr;
}

std::vector<Complaint> complaintsIn(const std::string& said, const SourceFiles& tests,
                                    const SourceFiles& program) {
  static const Pattern kSymbol(R"(^  symbol:.*)");
  std::vector<Complaint> complaints;
  std::string context;
  for (Diagnostic& diagnostic : source::diagnosticsIn(said)) {
    const std::string file = diagnostic.place.file;
    const int line = diagnostic.place.line;
    if (file.empty()) continue;
    std::string testLine;
    if (const SourceFile* test = fileCalled(tests, file)) {
      const std::vector<std::string> lines = splitLines(test->text);
      testLine = line >= 1 && line <= std::ssize(lines) ? lines[line - 1] + "\n" : "\n";
    }
    if (diagnostic.level == Diagnostic::Error || diagnostic.level == Diagnostic::Warning) {
      if (const auto symbol = kSymbol.find(diagnostic.text)) diagnostic.message += symbol->groups[0];
      complaints.push_back(
          {diagnostic, fileCalled(program, file) != nullptr, testLine.empty() ? context : testLine});
      context.clear();
    } else if (diagnostic.level == Diagnostic::Other && !diagnostic.message.empty() && !testLine.empty()) {
      context = testLine;
    } else if (!complaints.empty() && !testLine.empty() &&
               diagnostic.message.find("macro") != std::string::npos) {
      // A student's macro can put the words of a test into an error.
      complaints.back().isInProgram = false;
      complaints.back().testLine += testLine;
    }
  }
  return complaints;
}

/// The first group of each match, if it is one of `known`.
WordSet namesMatching(const Pattern& pattern, const std::string& text, const WordSet& known) {
  WordSet names;
  for (const Pattern::Match& match : pattern.findAll(text)) {
    if (known.contains(match.groups[1])) names.insert(match.groups[1]);
  }
  return names;
}

void addOnce(std::vector<std::string>& sentences, std::string sentence) {
  if (sentences.size() < kMostSentences && std::ranges::count(sentences, sentence) == 0)
    sentences.push_back(std::move(sentence));
}

std::string missingSentence(std::string_view level, std::string_view name) {
  return fmt::format("{}: the tests use `{}`, which the program does not have\n", level, name);
}

std::string misfitSentence(std::string_view level, std::string_view name) {
  return fmt::format("{}: the tests cannot use `{}` as it is declared; check its parameters and its type\n",
                     level, name);
}

}  // namespace

UnitMessages::UnitMessages(const SourceFiles& tests, const SourceFiles& reference) : tests_(tests) {
  WordSet known = identifiersOf(reference);
  for (const SourceFile& file : reference) known.insert(fs::path(file.name).stem());
  std::ranges::set_intersection(identifiersOf(tests), known, std::inserter(shared_, shared_.end()));
}

std::string UnitMessages::ofCompiler(const std::string& said, const SourceFiles& program) const {
  static const Pattern kName(R"((\w+))");
  static const Pattern kCall(R"((\w+)\s*\()");
  static const Pattern kNoFile(R"(^([\w./-]+): No such file)");
  static const Pattern kNoMember(R"((\w+)\W is not a member|no member named \W(\w+))");
  const WordSet own = identifiersOf(program);
  std::vector<std::string> shown;
  std::vector<std::string> misfits;
  bool lacksName = false;
  bool failed = false;
  for (const Complaint& diagnostic : complaintsIn(said, tests_, program)) {
    if (diagnostic.isInProgram) addOnce(shown, diagnostic.text);
    if (diagnostic.isInProgram || diagnostic.level != Diagnostic::Error) continue;
    failed = true;
    const auto absent = kNoMember.find(diagnostic.message);
    const auto file = kNoFile.find(diagnostic.message);
    if (file && diagnostic.testLine.find("include") != std::string::npos &&
        diagnostic.testLine.find(file->groups[1]) != std::string::npos) {
      addOnce(shown, missingSentence("error", file->groups[1]));
      lacksName = true;
    }
    const WordSet blamed =
        namesMatching(kName, diagnostic.message, namesMatching(kName, diagnostic.testLine, shared_));
    for (const std::string& name : blamed) {
      if ((own.contains(name) && !(absent && absent->groups[1] + absent->groups[2] == name)) || file)
        continue;
      addOnce(shown, missingSentence("error", name));
      lacksName = true;
    }
    WordSet misused = namesMatching(kCall, diagnostic.testLine, blamed);
    if (misused.empty()) misused = namesMatching(kCall, diagnostic.testLine, shared_);
    for (const std::string& name : misused.empty() ? blamed : misused)
      addOnce(misfits, misfitSentence("error", name));
  }
  // Once a name is missing, other errors follow from it.
  if (failed && misfits.empty()) misfits.emplace_back("error: the tests do not compile with this program\n");
  return joined(shown, "") + (lacksName ? "" : joined(misfits, ""));
}

std::string UnitMessages::ofExceptions(const std::vector<TestResult>& tests) const {
  static const Pattern kMissing(
      R"(^(?:(?:Import|ModuleNotFound|Name)Error: [^']*|AttributeError: (?:module|type object) '[\w.]+' has no attribute )'(\w+))");
  static const Pattern kMissingMember(R"(^AttributeError: '(\w+)' object has no attribute '(\w+)')");
  static const Pattern kMisfit(
      R"(^TypeError: (?:[\w.]+?\.)??(\w+)(?:\.__init__)?\(\) (?:takes|missing|got) )");
  std::vector<std::string> sentences;
  for (const TestResult& test : tests) {
    for (const std::string& name : namesMatching(kMissing, test.message, shared_))
      addOnce(sentences, missingSentence("note", name));
    for (const std::string& name : namesMatching(kMisfit, test.message, shared_))
      addOnce(sentences, misfitSentence("note", name));
    const auto member = kMissingMember.find(test.message);
    if (member && shared_.contains(member->groups[1]) && shared_.contains(member->groups[2]))
      addOnce(sentences, missingSentence("note", member->groups[1] + "." + member->groups[2]));
  }
  return joined(sentences, "");
}

std::string linkerMessage(const std::string& said) {
  std::vector<std::string> sentences;
  for (const auto& [isMissing, symbol] : source::linkErrorsIn(said)) {
    const std::string cause = isMissing ? ": it is missing, or is defined with other parameters" : "";
    addOnce(sentences,
            fmt::format("error: {} `{}'{}\n", isMissing ? "undefined reference to" : "multiple definition of",
                        symbol, cause));
  }
  return sentences.empty() ? said : joined(sentences, "");
}

}  // namespace judge::grading
