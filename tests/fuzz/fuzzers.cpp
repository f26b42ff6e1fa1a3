// One program for libFuzzer, whose target JUDGE_FUZZ_TARGET names. An OperatorError is a fine answer to bad
// input. Any other exception, a sanitizer's report or a broken promise ends the run.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "course/mark_sheet.hpp"
#include "explain/diagnosis.hpp"
#include "git/address.hpp"
#include "git/listings.hpp"
#include "git/timeline.hpp"
#include "grading/compare.hpp"
#include "grading/grader_results.hpp"
#include "grading/unit_driver.hpp"
#include "grading/unit_python_imports.hpp"
#include "grading/unit_source.hpp"
#include "importers/coderunner_text.hpp"
#include "importers/grading_file.hpp"
#include "importers/import.hpp"
#include "importers/installs.hpp"
#include "importers/js_pattern.hpp"
#include "importers/vpl_cases.hpp"
#include "intake/layouts.hpp"
#include "lms/site.hpp"
#include "people/roster.hpp"
#include "report/gradebook.hpp"
#include "serve/form.hpp"
#include "source/cells.hpp"
#include "source/habits.hpp"
#include "source/notebook_file.hpp"
#include "source/notebook_module.hpp"
#include "source/prepared.hpp"

namespace judge {
namespace {

void promise(bool holds, const char* what) {
  if (!holds) throw std::logic_error(fmt::format("broken promise: {}", what));
}

/// What comes before and after the first line of "---".
std::pair<std::string, std::string> halvesOf(const std::string& bytes) {
  const std::size_t cut = bytes.find("\n---\n");
  if (cut == std::string::npos) return {bytes, ""};
  return {bytes.substr(0, cut + 1), bytes.substr(cut + std::size("\n---"))};
}

fs::path savedAsSheet(const std::string& bytes) {
  static const TempFolder folder;
  writeFile(folder.path() / "sheet.csv", bytes);
  return folder.path() / "sheet.csv";
}

const std::vector<Student> kStudents{{"correct", "Correct Program", "2025001"},
                                     {"late", "Late Answer", "5512"},
                                     {"slow", "Slow Loop", ""},
                                     {"team", "Team 2", "7"}};

/// The first line is the file's extension.
void fuzzLexer(const std::string& bytes) {
  const std::string extension = bytes.starts_with("py")   ? ".py"
                                : bytes.starts_with("ja") ? ".java"
                                : bytes.starts_with("rs") ? ".rs"
                                                          : ".cpp";
  const std::string text = bytes.substr(bytes.find('\n') + 1);
  const source::Syntax syntax = source::syntaxOf(extension);
  std::size_t end = 0;
  int line = 1;
  for (const source::Token& token : source::tokensOf(text, syntax, source::Comments::Keep)) {
    promise(!token.text.empty() && token.offset >= end && token.line >= line, "tokens come in order");
    promise(text.find_first_not_of(" \t\n\v\f\r\\", end) >= token.offset, "only space lies between tokens");
    promise(text.substr(token.offset, token.text.size()) == token.text, "a token is where it says");
    end = token.end();
    line = token.line;
  }
  promise(splitLines(source::viewOf(text, syntax).code + ".").size() == splitLines(text + ".").size(),
          "a view keeps every line");
  const auto [first, second] = halvesOf(lossyText(text, "windows-1252"));
  SourceFiles files{{"a" + extension, first},
                    {syntax == source::Syntax::C ? "sub/b.h" : "b" + extension, second}};
  source::treatHabits(files, syntax == source::Syntax::C ? "cpp" : "java", true);
  source::prepare(files, {{extension}});
}

/// A shell script, which also serves as a pattern and as a text in grading.yaml.
void fuzzShell(const std::string& bytes) {
  static const TempFolder folder;
  const std::string script = lossyText(bytes, "windows-1252");
  std::size_t end = 0;
  for (const importers::ShellCommand& command : importers::commandsOf(script)) {
    promise(end <= command.begin && command.begin <= command.programBegin &&
                command.programBegin < command.end && command.end <= script.size(),
            "commands come in order");
    promise(std::cmp_less_equal(command.line, splitLines(script).size()), "a command is on a line");
    end = command.end;
  }
  importers::withoutCommands(script, importers::isInstall);
  importers::Installs(importers::SourceTree(folder.path(), ""), "/").add(script);
  importers::patternFromJavaScript(script);
  promise(importers::commandsOf("echo " + shellWord(script)).at(0).words.back() == script,
          "a quoted text is one word");
  importers::writeGradingFile(folder.path(), {{"run", script}, {"points", 1}});
  promise(Yaml::load(folder.path() / "grading.yaml")["run"].text() == script,
          "a text is read back as it was");
}

/// A Classroom workflow, and then autograding.json.
void fuzzClassroom(const std::string& bytes) {
  const TempFolder folder;
  const auto [workflow, tests] = halvesOf(bytes);
  writeFile(folder.path() / "template/.github/workflows/classroom.yml", workflow);
  writeFile(folder.path() / "template/.github/classroom/autograding.json", tests);
  writeFile(folder.path() / "template/a_test.py", "");
  importers::importProblems(folder.path() / "template", folder.path() / "lab", "");
}

/// A notebook as it is saved, or else the code of two cells.
void fuzzNotebook(const std::string& bytes) {
  const auto [first, second] = halvesOf(replaced(lossyText(bytes, "windows-1252"), "\r", "\n"));
  const std::string script = bytes.starts_with('{')
                                 ? source::readNotebook("a.ipynb", bytes).script
                                 : source::cellText(1, first) + source::cellText(2, second);
  promise(isUtf8(script) && source::holdsCells({"a.ipynb", script}), "a script is text under headings");
  promise(bytes.starts_with('{') || source::cellsOf(script).size() == 2, "no code passes for a heading");
  std::size_t end = 0;
  for (const source::Token& token :
       source::tokensOf(script, source::Syntax::Python, source::Comments::Keep)) {
    promise(!token.text.empty() && token.offset >= end, "tokens come in order");
    end = token.end();
  }
  promise(std::ranges::count(source::pythonOfCells(script), '\n') == std::ranges::count(script, '\n'),
          "every line keeps its number");
  source::withCellPlaces(second, {{first.substr(0, first.find('\n')) + ".ipynb", script}});
}

/// One name on each line, a folder's with a slash after it.
void fuzzLayouts(const std::string& bytes) {
  static const intake::ProblemIndex problems({{"sum", {"A", "加法"}}, {"lab1.2"}});
  std::vector<intake::Entry> entries;
  for (const std::string& line : splitLines(lossyText(bytes, "windows-1252"))) {
    using Kind = intake::Entry::Kind;
    const std::string name = shortened(line.substr(0, line.find_first_of(std::string("/\0", 2))), 250);
    const Kind kind = line.ends_with('/') ? Kind::Folder : hasArchiveName(name) ? Kind::Archive : Kind::File;
    if (!name.empty()) entries.push_back({kind, name, printableLine(name), "/nonexistent"});
  }
  const auto check = [&](intake::Layout layout) {
    std::vector<Student*> students;
    for (intake::Author& author : layout.authors) students.push_back(&author.student);
    people::joinByNumber(students);
    people::makeKeysUnique(students);
    std::set<std::string> keys;
    for (const Student* student : students) {
      const std::string& key = student->key;
      promise(!key.empty() && key[0] != '.' && key.find('/') == key.npos && key == printableLine(key),
              "a key is a safe file name");
      promise(keys.insert(foldedText(key)).second, "keys are unique");
    }
  };
  if (const auto site = intake::siteLayoutOf(entries, problems)) check(*site);
  check(intake::plainLayoutOf(entries, problems, {".c", ".py"}));
}

void fuzzRoster(const std::string& bytes) {
  const people::Roster roster = people::readRoster(savedAsSheet(bytes), "");
  promise(people::enrol(kStudents, roster).size() >= kStudents.size(), "no student is lost");
}

void fuzzGradebook(const std::string& bytes) {
  const ClassOutline outline{{{"sum", 100}}, kStudents};
  const course::AttemptPolicy policy = course::readPolicy({}, outline, "");
  const report::Gradebook gradebook(savedAsSheet(bytes), "", "", outline, policy.assignment());
  course::MarkSheet sheet(policy, outline);
  sheet.add({.student = "correct", .problem = "sum", .score = 62.5, .maxScore = 100});
  report::ClassResults results(outline);
  results.setMarks("", sheet.marks());
  promise(!gradebook.fill(results).csv.empty(), "a sheet that was taken is filled in");
}

/// An output, a line of "---", and an answer.
void fuzzComparison(const std::string& bytes) {
  const auto [output, answer] = halvesOf(bytes);
  const auto differs = [](const std::string& left, const std::string& right,
                          const grading::ComparisonRules& rules) {
    const auto difference = grading::firstDifference(job::Blob(left), job::Blob(right), rules);
    promise(
        !difference || (difference->outputOffset <= left.size() && difference->answerOffset <= right.size()),
        "a difference lies in the texts");
    return difference.has_value();
  };
  const bool wordsDiffer = differs(output, answer, {});
  for (const grading::ComparisonRules& rules :
       {grading::ComparisonRules{.caseSensitive = true, .spaceSensitive = true},
        {.caseSensitive = true, .byLines = true}}) {
    promise(differs(output, answer, rules) || !wordsDiffer, "a stricter comparison accepts no more");
    promise(!differs(answer, answer, rules), "an answer is right");
  }
  const grading::ComparisonRules tolerant{.absoluteTolerance = 1e-4, .relativeTolerance = 1e-4};
  promise(!differs(output, answer, tolerant) || wordsDiffer, "a tolerance accepts no less");
  promise(!differs(output, answer, {.numbersOnly = true}) || output != answer,
          "an answer's numbers are right");
}

/// What a program wrote to stderr as it died.
void fuzzCrash(const std::string& bytes) {
  static const explain::OwnSources sources = [] {
    grading::Graded graded;
    for (const char* name : {"sum.c", "sum.py", "Sum.java"})
      graded.verdict.sources.push_back({name, "int main() {\n  a[i][b[j]] = 1;\n  if (i < n) f();\n}\n"});
    return explain::OwnSources(graded);
  }();
  const std::optional<explain::Finding> finding = explain::crashIn(bytes, sources);
  if (!finding) return;
  const Place& place = finding->place;
  promise(place.line == 0 || (sources.lines().contains(place.file) && place.line <= 4),
          "a place is the student's");
  for (const char* language : {"en", "zh"}) {
    const std::string words =
        renderMessages({finding->kind}, language) + renderMessages(finding->details, language);
    promise(words == printable(words), "an explanation is printable");
  }
}

/// The target, the Content-Type and the Cookie on a line each, and then the body.
void fuzzForm(const std::string& bytes) {
  std::istringstream lines(bytes);
  serve::HttpRequest request;
  for (std::string* line : {&request.target, &request.headers["content-type"], &request.headers["cookie"]})
    std::getline(lines, *line);
  request.body.assign(std::istreambuf_iterator<char>(lines), {});

  const std::string text = bytes.substr(0, bytes.find('\0'));
  const serve::Form echo({.target = fmt::format("/.{0}?x={0}", serve::urlPart(text)),
                          .headers = {{"cookie", request.header("cookie") + "; ours=1"}}});
  promise(echo.path == std::vector{"." + text} && echo["x"] == text, "what is encoded decodes to itself");
  promise(echo.cookies.contains("ours"), "no other cookie hides ours");
  try {
    for (const SourceFile& file : serve::Form(request, true).uploads)
      promise(!file.name.empty() && request.body.find(file.text) != std::string::npos, "a file is as sent");
  } catch (const serve::HttpError& error) {
    promise(error.status == 400, "a bad form is the sender's mistake");
  }
}

/// What a driver printed, with `|` for NUL, and then a file of tests whose third line is in a secret one.
void fuzzUnitTests(const std::string& bytes) {
  const auto [printed, text] = halvesOf(bytes);
  grading::DriverRun run;
  run.outcome.output = job::Blob(replaced(printed, "|", std::string(1, '\0')));
  grading::readRecords("mark", "yes", run);
  for (const grading::UnitRecord& record : run.records) {
    promise(!record.passed() || printed.find("yes") != std::string::npos, "only the word passes a test");
    promise(record.share() >= 0 && record.share() <= 1, "a test earns at most its weight");
  }
  for (const std::string& module : grading::leadingImportsOf({{"conftest.py", text}}, {}, {}))
    promise(!module.empty() && module[0] != '.' && module.find('\0') == std::string::npos,
            "a module has a plain name");
  for (const char* name : {"t.py", "t.cpp", "T.java"}) {
    const std::vector<package::TestCase> tests{
        {.secret = false, .kind = package::UnitCase{.selector = "a", .file = name, .firstLine = 1}},
        {.kind = package::UnitCase{.selector = "b", .file = name, .firstLine = 3}}};
    for (const SourceFile& file :
         grading::visibleUnitTests({.files = {{name, text}}}, tests, true).value_or(SourceFiles()))
      promise(std::ranges::count(file.text, '\n') >= std::ranges::count(text, '\n'), "no line moves up");
  }
}

void fuzzTwig(const std::string& bytes) {
  using namespace importers::coderunner;
  const Json given{{"list", {1, "two", 2.5, nullptr}},
                   {"TEST", {{"code", "a\"b"}, {"expected", withheld("it")}}}};
  const std::vector<Piece> pieces = Twig().render(bytes, given);
  promise(!pieces.front().isAnswer && !pieces.back().isAnswer, "a gap lies between texts");
  promise(pieces.size() == 1 || contains(bytes, "STUDENT_ANSWER"), "only the answer leaves a gap");
}

void fuzzCodeRunner(const std::string& bytes) {
  using namespace importers::coderunner;
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size())) return;
  Question question(document.document_element(), {});
  statementOf(question);
  codeIn(question["answer"]);
  for (const Case& test : question.cases) expectationOf(test, question["grader"]);
  separatorPattern(question["testsplitterre"]);
  question.program({&question.cases.front()});
  for (const auto& [name, content] : question.supportFiles)
    promise(!contains(name, "/"), "a file stays inside");
}

void fuzzVpl(const std::string& bytes) {
  for (const importers::vpl::Case& test : importers::vpl::readCases(bytes, "cases").cases)
    promise(!test.reduction || test.reduction->amount >= 0, "failing earns nothing");
}

/// The results of a course's own grader, in the format that their first byte suggests.
void fuzzGraderResults(const std::string& bytes) try {
  const auto read = bytes.starts_with('{')   ? grading::readGradescopeResults
                    : bytes.starts_with('<') ? grading::readJUnitResults
                                             : grading::readTapResults;
  const grading::GraderResults results = read(bytes);
  promise(std::isfinite(results.earned()) && std::isfinite(results.possible()), "a score is a number");
  promise(bytes.starts_with('{') || results.earned() <= results.possible(),
          "a test earns at most its weight");
} catch (const JudgeError&) {
  return;  // That is a JE.
}

/// Commits as git lists them, a line of "---", and the entries of a tree.
void fuzzGitListings(const std::string& bytes) try {
  constexpr std::int64_t kPullsEvery = 1'000'000'000;
  const auto [history, tree] = halvesOf(bytes);
  std::vector<git::Commit> commits;
  std::vector<Sighting> sightings;
  for (const std::string& line : splitLines(history)) {
    commits.push_back(git::commitIn(line));
    const std::int64_t now = kPullsEvery * std::ssize(commits);
    sightings.push_back({now, now + 1, commits.back().id});
  }
  for (const git::Version& version : git::timelineOf(commits, sightings)) {
    promise(version.seconds <= version.seen, "nothing is newer than the pull that saw it");
    promise(version.seconds > 0 && std::abs(version.commit.offset) < 15 * 3600, "a time can be shown");
  }
  for (const std::string& line : splitLines(tree)) {
    const git::TreeEntry entry = git::treeEntryIn(line);
    promise(isWithin(("/work" / entry.path).lexically_normal(), "/work"), "a file stays inside");
    promise(entry.bytes >= 0, "no file makes room for others");
  }
} catch (const JudgeError&) {
  return;  // That is a JE.
}

/// The `git` of an assignment, and on the next line the cell of a student.
void fuzzGitAddress(const std::string& bytes) {
  const std::vector<std::string> lines = splitLines(lossyText(bytes, "windows-1252") + "\n\n");
  const git::AddressPattern pattern(lines[0], "/course");
  const git::Address address = pattern.filled([&](const std::string&) { return lines[1]; });
  const git::Address plain = pattern.filled([](const std::string&) { return "a"; });
  for (const char sign : {'/', ':', '?', '#'})
    promise(std::ranges::count(address.text, sign) == std::ranges::count(plain.text, sign),
            "a cell is one name");
  promise(address.base == plain.base, "a cell does not choose the teacher's folder");
  promise(!address.text.starts_with('-') || !address.path.empty(), "an address is no option");
  git::withoutSecrets(bytes);
  promise(git::withoutSecrets("https://me:" + lms::urlEscaped(lines[1]) + "@host/a") == "https://host/a",
          "no password is shown");
}

void fuzzSiteAddress(const std::string& bytes) {
  const lms::SiteAddress address(bytes);
  const lms::Url given(bytes);
  promise(lms::Url(address.text()).origin == given.origin, "the token goes to the host that was named");
  promise(given.isLoopback || address.root.starts_with("https://"), "only this machine goes without TLS");
}

}  // namespace
}  // namespace judge

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace judge;
  static const std::map<std::string, void (*)(const std::string&)> targets{{"shell", fuzzShell},
                                                                           {"classroom", fuzzClassroom},
                                                                           {"lexer", fuzzLexer},
                                                                           {"layouts", fuzzLayouts},
                                                                           {"roster", fuzzRoster},
                                                                           {"gradebook", fuzzGradebook},
                                                                           {"comparison", fuzzComparison},
                                                                           {"crash", fuzzCrash},
                                                                           {"form", fuzzForm},
                                                                           {"unit", fuzzUnitTests},
                                                                           {"twig", fuzzTwig},
                                                                           {"coderunner", fuzzCodeRunner},
                                                                           {"vpl", fuzzVpl},
                                                                           {"grader", fuzzGraderResults},
                                                                           {"notebook", fuzzNotebook},
                                                                           {"git-listings", fuzzGitListings},
                                                                           {"git-address", fuzzGitAddress},
                                                                           {"site-address", fuzzSiteAddress}};
  static const char* const name = std::getenv("JUDGE_FUZZ_TARGET");
  try {
    targets.at(name != nullptr ? name : "lexer")(std::string(data, size));
  } catch (const OperatorError&) {
    return 0;
  }
  return 0;
}
