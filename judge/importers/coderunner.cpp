// Moodle's CodeRunner puts an answer and a test's code into a template, and runs that. Here each test runs
// data/importers/coderunner.py, which does the same from a plan that holds no expected output.

#include <algorithm>
#include <cmath>
#include <set>

#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/units.hpp"
#include "importers/coderunner_question.hpp"
#include "importers/coderunner_text.hpp"
#include "importers/format.hpp"
#include "importers/grading_file.hpp"
#include "importers/installed.hpp"
#include "package/xml.hpp"

namespace judge::importers {
namespace coderunner {
namespace {

constexpr std::size_t kMostQuestions = 5000;
constexpr std::size_t kLargestPlans = 64 * kMiB;
constexpr double kSecondsToBuild = 10;
constexpr double kMiBToBuild = 768;
constexpr double kMostMiB = 2048;
const std::string kRunner = "coderunner.py";

using Cases = std::vector<const Case*>;
/// The titles of the questions to which a remark applies.
using Remarks = std::map<std::string, std::vector<std::string>>;

Json piecesAsJson(const std::vector<Piece>& pieces) {
  Json list = Json::array();
  for (const Piece& piece : pieces)
    list.push_back(piece.isAnswer ? Json(piece.replacements) : Json(piece.text));
  return list;
}

/// Jobe gives its server each input with a last line feed.
std::string inputOf(const Case& test) {
  return test.input.empty() || test.input.ends_with('\n') ? test.input : test.input + "\n";
}

class QuestionWriter {
 public:
  QuestionWriter(Question& question, fs::path folder) : question_(question), folder_(std::move(folder)) {
    refuseWhatDiffers();
    seconds_ = std::floor(numberIn("cputimelimitsecs", "cputime").value_or(5));
    if (seconds_ < 1 || seconds_ > 600) throw OperatorError("its time limit is not from 1 to 600 seconds");
    chooseLanguages();
    bool isHidden = false;
    for (const Case& test : question.cases) {
      all_.push_back(&test);
      if (test.display == "SHOW" && !isHidden) shown_.push_back(&test);
      if ((test.display == "SHOW" && isHidden) || test.display.starts_with("HIDE_IF"))
        remarks.insert("a test that was shown only after some results is secret");
      isHidden = isHidden || test.hidesRestIfFails;
    }
    isTogether_ = question.isOn("iscombinatortemplate") &&
                  (question.isOn("allowmultiplestdins") ||
                   std::ranges::all_of(question.cases, [](const Case& test) { return test.input.empty(); }));
  }

  void write() {
    Settings settings{{"points", parseNumber(trimmed(question_["defaultgrade"])).value_or(1)},
                      {"build", "none"}};
    if (ways_.size() == 1) settings["submit"] = Settings::array({"answer" + ways_.begin().key()});
    settings["time_limit"] = static_cast<int>(seconds_);
    settings["memory_limit"] = static_cast<int>(std::clamp(megabytes_ + 64, kMiBToBuild, kMostMiB));
    settings["compare"] = "lines";
    if (question_["grader"] == "NearEqualityGrader")
      settings["compare"] = {{"mode", "lines"}, {"case_sensitive", false}};
    settings["tests"] = tests();
    writeGradingFile(folder_, settings);
    writeFile(folder_ / kRunner, dataFile("importers/" + kRunner));
    for (const auto& [name, bytes] : question_.supportFiles) writeFile(folder_ / "support" / name, bytes);
    for (const auto& [name, bytes] : question_.pictures) writeFile(folder_ / "pictures" / name, bytes);
    writeFile(folder_ / "statement.md", statementOf(question_));
    writeAnswer("starter", question_["answerpreload"]);
    if (!writeAnswer("solution", question_["answer"]))
      remarks.insert("there is no sample answer to verify with");
    noteWhatIsLeftOut();
  }

  std::set<std::string> remarks;

 private:
  void refuseWhatDiffers() const {
    if (!isOneOf(question_["grader"], {"EqualityGrader", "NearEqualityGrader", "RegexGrader"}))
      throw OperatorError("it is marked by a {}", printableLine(question_["grader"]));
    if (question_.isOn("attachments")) throw OperatorError("students attach files to their answers");
    for (const auto& [key, value] : question_.sandboxParameters.items()) {
      if (!isOneOf(key, {"compileargs", "linkargs", "interpreterargs", "runargs", "cputime", "memorylimit",
                         "sourcefilename", "numprocs", "disklimit", "streamsize", "jobeserver", "jobeapikey",
                         "debug"}))
        throw OperatorError("its sandbox parameter '{}' is not supported", printableLine(key));
    }
  }

  void noteWhatIsLeftOut() {
    if (question_["penaltyregime"].find_first_of("123456789") != std::string::npos)
      remarks.insert("the penalty for each wrong attempt is left out");
    if (question_.isOn("precheck")) remarks.insert("there is no Precheck");
    if (!trimmed(question_["generalfeedback"]).empty()) remarks.insert("the general feedback is left out");
    if (isDrawn())
      remarks.insert("there is no editor for graphs, tables or gaps, so an answer is a file of JSON");
    if (!question_.hasBuiltInTemplate)
      remarks.insert("the template is your own, so let `judge verify` show that all it calls is installed");
  }

  bool isDrawn() const {
    return !isOneOf(lowerAscii(question_["uiplugin"]), {"", "ace", "none", "scratchpad"});
  }

  std::optional<double> numberIn(const char* field, const char* parameter) const {
    if (const auto number = parseNumber(trimmed(question_[field]))) return number;
    const Json value = question_.sandboxParameters.value(parameter, Json());
    if (value.is_number()) return value.get<double>();
    return value.is_string() ? parseNumber(value.get<std::string>()) : std::nullopt;
  }

  /// Jobe joins them into a shell line.
  std::vector<std::string> argumentsOf(const std::string& key, const Yaml& usual) const {
    if (!question_.sandboxParameters.contains(key)) return usual.texts();
    std::vector<std::string> words;
    for (const Json& given : question_.sandboxParameters.at(key)) {
      if (!given.is_string() ||
          given.get<std::string>().find_first_of("\"'\\$`*?<>|&;(){}") != std::string::npos)
        throw OperatorError("its sandbox parameter '{}' is not a list of plain words", key);
      for (const std::string& word : splitWords(given.get<std::string>())) words.push_back(word);
    }
    return words;
  }

  Json wayOf(const std::string& code, const Yaml& changes) {
    const Yaml language = builtIn()["languages"][code];
    if (!language) throw OperatorError("its language '{}' is not supported", printableLine(code));
    const Json source = question_.sandboxParameters.value(
        "sourcefilename", Json(language["source"].textOr("__tester__." + code)));
    static const Pattern plainName(R"(\A(\w|\{class\})[-.\w]*\z)");
    if (!source.is_string() || !plainName.find(source.get<std::string>()))
      throw OperatorError("its sandbox parameter 'sourcefilename' is no name for a file");
    const double megabytes =
        numberIn("memlimitmb", "memorylimit").value_or(language["memory"] ? language["memory"].number() : 0);
    megabytes_ = std::max(megabytes_, megabytes > 0 && code != "java" ? megabytes : 1000);
    // A virtual machine reserves far more than it uses.
    const bool isLimited = language["memory"] && megabytes > 0 && megabytes <= kMostMiB;
    Json way{
        {"language", code}, {"source", source}, {"megabytes", isLimited ? static_cast<int>(megabytes) : 0}};
    for (const char* step : {"build", "run"}) {
      way[step] = Json::array();
      for (const std::string& word : language[step].texts()) {
        const std::string key = word.ends_with("args}") ? word.substr(1, word.size() - 2) : "";
        for (const std::string& argument :
             key.empty() ? std::vector{word}
                         : argumentsOf(key, changes[key].isList() ? changes[key] : language[key]))
          way[step].push_back(argument);
      }
    }
    isCompiled_ = isCompiled_ || !way["build"].empty();
    return way;
  }

  static std::string programFor(const Json& way) { return way[way["build"].empty() ? "run" : "build"][0]; }

  /// Without it every answer would fail.
  static void requireProgram(const std::string& program) {
    if (!isOnPath(program))
      throw OperatorError("it needs {}; install that, and import again", printableLine(program));
  }

  void chooseLanguages() {
    requireProgram("python3");
    if (question_["coderunnertype"] == "multilanguage" && question_.hasBuiltInTemplate) return offerChoices();
    const std::string code = lowerAscii(trimmed(question_["language"]));
    const Json way = wayOf(code, builtIn()["none"]);
    programs_.insert(programFor(way));
    if (!question_.neededProgram.empty()) programs_.insert(question_.neededProgram);
    for (const std::string& program : programs_) requireProgram(program);
    const std::string editor = lowerAscii(trimmed(question_["acelang"]));
    extension_ = isDrawn()        ? ".json"
                 : editor.empty() ? builtIn()["languages"][code]["extension"].text()
                                  : builtIn()["extensions"][editor].textOr(".txt");
    ways_[extension_] = way;
  }

  /// The file's extension takes the place of the menu. The sample answer is in the language with a star, or
  /// else in the first.
  void offerChoices() {
    std::vector<std::string> leftOut;
    const std::vector<std::string> names = splitWords(replaced(lowerAscii(question_["acelang"]), ",", " "));
    for (const std::string& name : names) {
      const Yaml choice = builtIn()["choices"][replaced(name, "*", "")];
      const Json way = choice ? wayOf(choice["language"].text(), choice) : Json();
      const bool isOffered = choice && isOnPath(programFor(way));
      const std::string extension =
          isOffered ? builtIn()["languages"][choice["language"].text()]["extension"].text() : "";
      if (name == names[0] || name.ends_with('*')) extension_ = extension;
      if (!isOffered) {
        leftOut.push_back(printableLine(name));
        continue;
      }
      ways_[extension] = way;
      programs_.insert(programFor(way));
    }
    if (ways_.empty()) throw OperatorError("none of its languages is supported and installed");
    if (!leftOut.empty()) remarks.insert("no answer is accepted in " + joined(leftOut, ", "));
  }

  bool writeAnswer(const char* place, const std::string& text) const {
    if (trimmed(codeIn(text)).empty() || extension_.empty()) return false;
    writeFile(folder_ / place / ("answer" + extension_), codeIn(text));
    return true;
  }

  /// The plan's file, which is written once.
  std::string planFor(const std::string& name, const Cases& cases) {
    std::string file = fmt::format("plans/{}.json", name);
    if (fs::exists(folder_ / file)) return file;
    Json plan{{"ways", ways_},
              {"seconds", static_cast<int>(seconds_)},
              {"grader", question_["grader"]},
              {"starter", codeIn(question_["answerpreload"])},
              {"support", Json::array()}};
    for (const auto& [support, bytes] : question_.supportFiles) plan["support"].push_back(support);
    if (isTogether_) {
      plan["separator"] = separatorPattern(question_["testsplitterre"]);
      plan["together"] = piecesAsJson(question_.program(cases));
    }
    for (const Case* test : cases) {
      plan["tests"].push_back({{"number", test->number},
                               {"stdin", inputOf(*test)},
                               {"program", piecesAsJson(question_.program({test}))}});
    }
    const std::string text = plan.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
    if ((planBytes_ += text.size()) > kLargestPlans)
      throw OperatorError("its tests are over the limit of 64 MiB");
    writeFile(folder_ / file, text);
    return file;
  }

  Settings entryFor(const Case& test, const std::string& name, const std::string& planName,
                    const Cases& cases) {
    const std::string plan = planFor(planName, cases);
    std::string run;
    for (const std::string& line : splitLines(shortened(trimmed(test.code), 2 * kKiB)))
      run += "# " + printable(line) + "\n";
    // If bash itself misses a program, the result is a JE and not a zero.
    for (const std::string& program : programs_) {
      if (program != "python3") run += fmt::format("hash {0} || {0}\n", program);
    }
    run += fmt::format("python3 -IS .coderunner/run.py {}{}", test.number, run.empty() ? "" : "\n");
    Settings files{{".coderunner/run.py", kRunner}, {".coderunner/plan.json", plan}};
    for (const auto& [file, bytes] : question_.supportFiles)
      files[".coderunner/support/" + file] = "support/" + file;
    Settings entry{{"name", name}, {"run", run}, {"files", files}};
    if (!test.input.empty()) entry["stdin"] = inputOf(test);
    entry.update(expectationOf(test, question_["grader"]));
    const auto runs = static_cast<double>(cases.size() + (isTogether_ ? 1 : 0));
    entry["time_limit"] =
        static_cast<int>(std::min(runs * (seconds_ + (isCompiled_ ? kSecondsToBuild : 1)) + 1, 3600.0));
    return entry;
  }

  /// In CodeRunner a test's result can depend on the others: they share a program, and a crash ends the
  /// testing. But no secret test may lie in the sandbox of a visible one. Where that matters, a visible test
  /// is only for show, and a secret copy earns its mark.
  Settings tests() {
    const bool isAllOrNothing = question_.isOn("allornothing");
    const bool isAlone = isAllOrNothing && !isTogether_;
    const bool hasOneProgram = !isTogether_ && std::ranges::all_of(all_, [&](const Case* test) {
      return piecesAsJson(question_.program({test})) == piecesAsJson(question_.program({all_[0]}));
    });
    Settings entries = Settings::array();
    Settings copies = Settings::array();
    std::vector<std::string> counted;
    bool followsSecret = false;
    for (const Case* test : all_) {
      const std::string name = fmt::format("test-{:0{}}", test->number, std::to_string(all_.size()).size());
      const bool isShown = std::ranges::find(shown_, test) != shown_.end();
      const bool hasCopy =
          isShown && !isAlone && (isAllOrNothing || hasOneProgram ? followsSecret : shown_ != all_);
      followsSecret = followsSecret || !isShown;
      Settings entry = isAlone   ? entryFor(*test, name, name, {test})
                       : isShown ? entryFor(*test, name, "visible", shown_)
                                 : entryFor(*test, name, "all", all_);
      const double points = isAllOrNothing ? 0 : test->mark;
      entry["points"] = hasCopy ? 0 : points;
      if (isShown) entry["visible"] = true;
      entries.push_back(std::move(entry));
      if (hasCopy) {
        copies.push_back(entryFor(*test, name + "-among-all", "all", all_));
        copies.back()["points"] = points;
      }
      if (test->mark > 0) counted.push_back(hasCopy ? name + "-among-all" : name);
    }
    if (counted.empty()) throw OperatorError("none of its tests has a mark");
    entries.insert(entries.end(), copies.begin(), copies.end());
    if (isAllOrNothing) entries.push_back({{"name", "all-or-nothing"}, {"run", "true"}, {"needs", counted}});
    return entries;
  }

  Question& question_;
  fs::path folder_;
  Cases all_;
  Cases shown_;
  Json ways_ = Json::object();  ///< How to build and run, by the answer's extension.
  std::string extension_;  ///< Of the sample answer and the starter. Empty if their language is not accepted.
  std::set<std::string> programs_;  ///< That the runner starts.
  double seconds_ = 0;
  double megabytes_ = 0;
  bool isCompiled_ = false;
  bool isTogether_ = false;  ///< Whether one program runs all tests.
  std::size_t planBytes_ = 0;
};

bool isMoodleXml(const fs::path& file) {
  static const Pattern root(R"(<quiz[\s>])");
  // The zero bytes are those of UTF-16.
  return lowerExtension(file) == ".xml" && root.find(replaced(readStart(file, 4 * kKiB), {"\0", 1}, ""));
}

bool isExport(const Source& source) {
  return std::ranges::any_of(
             source.files,
             [&](const fs::path& file) {
               return (source.isFile || source.isZip || file.parent_path() / "" == source.root / "") &&
                      isMoodleXml(file);
             }) &&
         (source.isFile || !fs::exists(source.root / "grading.yaml"));
}

std::string titleOf(pugi::xml_node question) {
  return printableLine(joined(splitWords(shortened(textIn(question.child("name")), 200)), " "));
}

void convertExport(const Source& source, Output& output) {
  refuseSwollenXml(source);
  std::vector<std::unique_ptr<package::XmlFile>> files;
  std::vector<std::pair<pugi::xml_node, std::string>> questions;
  Prototypes prototypes;
  Remarks remarks;
  for (const fs::path& file : source.files) {
    if (!isMoodleXml(file)) continue;
    const auto& xml =
        *files.emplace_back(std::make_unique<package::XmlFile>(file, 256 * kMiB, source.encoding));
    for (const pugi::xml_node node : xml.root().children("question")) {
      const std::string type = node.attribute("type").value();
      if (type == "category" || type == "description") continue;
      if (type != "coderunner") {
        remarks["a question of another kind than CodeRunner is left out"].push_back(titleOf(node));
      } else if (node.child("prototypetype").text().as_int() != 0) {
        prototypes.emplace(textIn(node.child("coderunnertype")), node);
      } else {
        questions.emplace_back(node, xml.where(node));
      }
    }
    if (questions.size() > kMostQuestions)
      xml.fail(xml.root(), "is over the limit of {} questions in one import", kMostQuestions);
  }
  if (questions.empty()) {
    throw OperatorError(
        "{}: holds no CodeRunner question{}", source.named,
        prototypes.empty() ? "" : ", only prototypes; import a folder that has their questions too");
  }
  for (const auto& found : questions) {
    const std::string title = titleOf(found.first);
    output.addProblem(title, [&](const fs::path& folder) {
      try {
        Question question(found.first, prototypes);
        QuestionWriter writer(question, folder);
        writer.write();
        for (const std::string& remark : writer.remarks) remarks[remark].push_back(title);
      } catch (const OperatorError& error) {
        throw OperatorError("{}: '{}' was not imported: {}", found.second, title, error.what());
      }
    });
  }
  for (const auto& [remark, titles] : remarks) output.warn("{}: '{}'", remark, joined(titles, "', '"));
}

}  // namespace
}  // namespace coderunner

const Format kCodeRunner{coderunner::isExport, coderunner::convertExport};

}  // namespace judge::importers
