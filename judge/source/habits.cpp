#include "source/habits.hpp"

#include <algorithm>
#include <set>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "source/facts.hpp"

namespace judge::source {
namespace {

/// An entry of data/habits/habits.yaml.
struct HabitRule {
  std::string name;
  std::vector<std::string> languages;
  std::vector<std::string> hints;
  Pattern pattern;
  bool quoted;
  std::optional<std::string> becomes;
  bool always;
  std::string advice;
};

std::vector<HabitRule> readHabitRules() {
  std::vector<HabitRule> rules;
  for (const Yaml& rule : Yaml::parse(dataFile("habits/habits.yaml"), "habits.yaml").items()) {
    rules.push_back({.name = rule["name"].text(),
                     .languages = rule["languages"] ? rule["languages"].texts() : splitWords("c cpp"),
                     .hints = rule["hints"].texts(),
                     .pattern = Pattern(rule["pattern"].text()),
                     .quoted = rule["quoted"] && rule["quoted"].flag(),
                     .becomes = rule["becomes"] ? std::optional(rule["becomes"].text()) : std::nullopt,
                     .always = rule["always"] && rule["always"].flag(),
                     .advice = rule["advice"].text()});
  }
  return rules;
}

Annotation habitAt(const SourceFile& file, int line, const std::string& name, const Message& advice,
                   bool adapted) {
  Annotation habit = annotate(Annotation::Habit, name, {printableLine(file.name), line}, {advice});
  habit.adapted = adapted;
  return habit;
}

/// A rule without hints is about characters beyond ASCII.
bool mayApply(const HabitRule& rule, const std::string& language, const std::string& lowerText) {
  if (std::ranges::count(rule.languages, language) == 0) return false;
  if (rule.hints.empty()) return !isAscii(lowerText);
  return std::ranges::any_of(
      rule.hints, [&](const std::string& hint) { return lowerText.find(hint) != std::string::npos; });
}

/// The functions, macros and headers that the program brings along.
WordSet ownNamesOf(const SourceFiles& files) {
  static const Pattern definition(
      R"(^[ \t]*+#[ \t]*+define[ \t]++(\w++)|\btypedef\b[\w\s]{1,40}\b(\w++)\s*+;)");
  WordSet names;
  for (const SourceFile& file : files) {
    names.insert(includedFileName(file.name));
    if (syntaxOf(file.name) != Syntax::C) continue;
    names.merge(factsOf(file).defines);
    for (const Pattern::Match& match : definition.findAll(viewOf(file.text, Syntax::C).code)) {
      names.insert(match.groups[1] + match.groups[2]);
    }
  }
  return names;
}

/// The place of the brace that closes the one at `open`, or the size of `code`.
std::size_t closingBrace(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    if (code[at] == '{') ++depth;
    if (code[at] == '}' && --depth == 0) return at;
  }
  return code.size();
}

/// Once main returns int, `return;` in it would not compile in C++, and leaves the exit code to chance in C.
void returnZeroFromMain(std::string& text, Syntax syntax) {
  static const Pattern main(R"(\bint\s+main\s*\([^()]*\)\s*\{)");
  static const Pattern bareReturn(R"(\breturn\s*+;)");
  const std::string code = viewOf(text, syntax).code;
  const auto head = main.find(code);
  if (!head) return;
  std::string body = code.substr(0, closingBrace(code, head->end - 1));
  static const Pattern lambda(R"(\[[&=\w,\s]*+\]\s*+\([^()]*+\)[^;{}()=]*+\{)");
  for (const Pattern::Match& inner : lambda.findAll(body)) {
    std::fill(body.begin() + inner.end,
              body.begin() + closingBrace(code.substr(0, body.size()), inner.end - 1), ' ');
  }
  const std::vector<Pattern::Match> returns = bareReturn.findAll(body);
  for (auto each = returns.rbegin(); each != returns.rend() && each->begin >= head->end; ++each) {
    text.insert(each->end - 1, " 0");
  }
}

void rewrite(std::string& text, const std::vector<Pattern::Match>& matches, const std::string& becomes) {
  std::string rewritten;
  std::size_t done = 0;
  for (const Pattern::Match& match : matches) {
    rewritten.append(text, done, match.begin - done).append(replaced(becomes, "$1", match.groups[1]));
    done = match.end;
  }
  text = rewritten.append(text, done);
}

void addStandIns(SourceFiles& files) {
  std::set<std::string> needed;
  for (SourceFile& file : files) {
    if (file.text.find("judge_") != std::string::npos)
      file.text.insert(0, "#include \"judge-functions.h\"\n#line 1\n");
    for (const std::string header : {"functions.h", "conio.h", "windows.h", "stdafx.h"}) {
      if (file.text.find("\"judge-" + header) != std::string::npos) needed.insert(header);
    }
  }
  for (const std::string& header : needed)
    files.push_back({"judge-" + header, std::string(dataFile("habits/" + header))});
}

/// The file beside `from` or at the top; else the only one of that name, as on a project's include path.
SourceFile* targetOf(const Token& include, const SourceFile& from, SourceFiles& files) {
  const std::string path = replaced(includedPath(include), "\\", "/");
  if (path.empty()) return nullptr;
  for (const fs::path& place : {fs::path(from.name).parent_path() / path, fs::path(path)}) {
    const auto found = std::ranges::find(files, place.lexically_normal().string(), &SourceFile::name);
    if (found != files.end()) return &*found;
  }
  // <sys/queue.h> is not the student's queue.h.
  const std::string ending = "/" + (include.text[0] == '<' ? lowerAscii(path) : includedFileName(path));
  const auto hasName = [&](const SourceFile& file) { return lowerAscii("/" + file.name).ends_with(ending); };
  return std::ranges::count_if(files, hasName) == 1 ? &*std::ranges::find_if(files, hasName) : nullptr;
}

/// Makes each `#include` find the file of the program that the student's project found. Returns the places
/// that work only on Windows.
std::vector<Annotation> mendIncludes(SourceFiles& files, bool lenient, bool keepsLayout) {
  struct Include {
    SourceFile* from;
    Token name;
    SourceFile* target;
  };
  std::vector<Annotation> habits;
  if (files.size() < 2) return habits;
  std::vector<Include> includes;
  for (SourceFile& file : files) {
    for (const Token& name : liveTokensOf(file.text, Syntax::C)) {
      SourceFile* target = targetOf(name, file, files);
      if (target == nullptr || target == &file) continue;
      const bool needsWindows =
          fs::path(includedPath(name)).filename() != fs::path(target->name).filename() ||
          name.text.find('\\') != std::string::npos;
      if (needsWindows) {
        habits.push_back(habitAt(file, name.line, "include path",
                                 {"habit-include-path", {{"file", target->name}}}, lenient));
      }
      if (needsWindows ? lenient : !keepsLayout) includes.push_back({&file, name, target});
    }
  }
  std::ranges::reverse(includes);
  for (const auto& [from, name, target] : includes) {
    const fs::path path =
        ("/" / fs::path(target->name)).lexically_relative(("/" / fs::path(from->name)).parent_path());
    from->text.replace(name.offset, name.text.size(), '"' + path.string() + '"');
  }
  return habits;
}

}  // namespace

std::vector<Annotation> treatHabits(SourceFiles& files, const std::string& language, bool lenient,
                                    bool keepsLayout) {
  static const std::vector<HabitRule> rules = readHabitRules();
  const bool isC = language == "c" || language == "cpp";
  std::vector<Annotation> habits =
      isC ? mendIncludes(files, lenient, keepsLayout) : std::vector<Annotation>();
  std::optional<WordSet> ownNames;
  const auto isOwn = [&](const Pattern::Match& match) {
    if (match.groups.size() < 2) return false;
    if (!ownNames) ownNames = ownNamesOf(files);
    return ownNames->contains(lowerAscii(match.groups[1])) || ownNames->contains(match.groups[0]);
  };
  for (SourceFile& file : files) {
    const Syntax syntax = syntaxOf(file.name);
    if (syntax == Syntax::Unknown) continue;
    const std::string lowerText = lowerAscii(file.text);
    CodeView view = viewOf(file.text, syntax);
    for (const HabitRule& rule : rules) {
      if (!mayApply(rule, language, lowerText)) continue;
      std::vector<Pattern::Match> matches = rule.pattern.findAll(rule.quoted ? view.text : view.code);
      std::erase_if(matches, isOwn);
      if (matches.empty()) continue;
      const bool adapts = rule.becomes && (lenient || rule.always);
      const auto linesBefore = std::count(file.text.begin(), file.text.begin() + matches[0].begin, '\n');
      const Message advice{rule.advice, {{"text", matches[0].groups[0]}}};
      habits.push_back(habitAt(file, static_cast<int>(linesBefore) + 1, rule.name, advice, adapts));
      if (!adapts) continue;
      rewrite(file.text, matches, *rule.becomes);
      if (rule.name == "void main") returnZeroFromMain(file.text, syntax);
      view = viewOf(file.text, syntax);
    }
  }
  if (lenient && !habits.empty() && isC) addStandIns(files);
  std::ranges::stable_sort(habits, {}, &Annotation::place);
  return habits;
}

}  // namespace judge::source
