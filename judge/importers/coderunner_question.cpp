#include "importers/coderunner_question.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/units.hpp"

namespace judge::importers::coderunner {
namespace {

constexpr std::size_t kMostCases = 200;
const std::string kTestSeparator = "#<ab@17943918#@>#";

std::string decodedBase64(const std::string& text, const std::string& name) {
  const std::string packed = joined(splitWords(text), "");
  std::string bytes(packed.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(packed.data()), static_cast<int>(packed.size()));
  if (size < 0) throw OperatorError("its file '{}' is not valid base64", printableLine(name));
  bytes.resize(size - static_cast<int>(packed.ends_with("=")) - static_cast<int>(packed.ends_with("==")));
  return bytes;
}

void addFilesIn(pugi::xml_node element, Files& files) {
  for (const pugi::xml_node file : element.children("file")) {
    const std::string name = file.attribute("name").value();
    if (isOneOf(name, {"", ".", ".."}) || contains(name, "/") || printableLine(name) != name ||
        name.size() > 200)
      throw OperatorError("'{}' is no name for a file", printableLine(shortened(name, 60)));
    files[name] = decodedBase64(textIn(file), name);
  }
}

bool isSet(const std::string& flag) {
  return parseNumber(trimmed(flag)).value_or(0) != 0;
}

Files fieldsOf(pugi::xml_node question) {
  Files fields{{"allornothing", "1"}, {"templateparamslang", "twig"}};
  for (const pugi::xml_node field : question.children()) fields[field.name()] = textIn(field);
  fields["questiontextformat"] = question.child("questiontext").attribute("format").value();
  if (fields.contains("pertesttemplate")) {  // Before version 3.1.
    const bool isCombinator = isSet(fields["enablecombinator"]);
    fields["template"] = fields[isCombinator ? "combinatortemplate" : "pertesttemplate"];
    fields["iscombinatortemplate"] = isCombinator ? "1" : "0";
  }
  return fields;
}

Json objectIn(const std::string& text, const char* what) {
  constexpr int kDeepest = 20;
  if (trimmed(text).empty()) return Json::object();
  if (text.size() > 64 * kKiB) throw OperatorError("its {} are over the limit of 64 KiB", what);
  const auto limitDepth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > kDeepest) throw OperatorError("its {} are nested too deeply", what);
    return true;
  };
  Json object = Json::parse(text, limitDepth, false);
  if (!object.is_object()) throw OperatorError("its {} are not a JSON object", what);
  return object;
}

Json caseVariable(const Case& test) {
  return {{"testcode", test.code},
          {"stdin", test.input},
          {"extra", test.extra},
          {"expected", withheld("the expected output, which the student's program could then read")},
          {"display", test.display},
          {"mark", withheld("a test's mark")},
          {"testtype", withheld("a test's type")},
          {"useasexample", test.isExample ? "1" : "0"},
          {"hiderestiffail", test.hidesRestIfFails ? "1" : "0"}};
}

}  // namespace

const Yaml& builtIn() {
  static const Yaml table = Yaml::parse(dataFile("importers/coderunner.yaml"), "coderunner.yaml");
  return table;
}

std::string textIn(pugi::xml_node element) {
  if (const pugi::xml_node inner = element.child("text")) element = inner;
  std::string text;
  for (const pugi::xml_node part : element.children()) text += part.value();
  if (!isUtf8(text)) text = printable(text);
  return text;
}

Question::Question(pugi::xml_node element, const Prototypes& prototypes) : fields_(fieldsOf(element)) {
  inherit(prototypes);
  addParameters(fields_);
  sandboxParameters = objectIn(fields_["sandboxparams"], "sandbox parameters");
  addFilesIn(element.child("testcases"), supportFiles);
  addFilesIn(element.child("questiontext"), pictures);
  readCases(element);
  if (isOn("twigall")) fillInAllFields();
}

std::string Question::operator[](const std::string& field) const {
  const auto found = fields_.find(field);
  return found == fields_.end() ? "" : found->second;
}

bool Question::isOn(const std::string& field) const {
  return isSet((*this)[field]);
}

void Question::inherit(const Prototypes& prototypes) {
  const std::string type = fields_["coderunnertype"];
  Files inherited{{"testsplitterre", "|" + kTestSeparator + "\\n|ms"}};
  if (const auto own = prototypes.find(type); own != prototypes.end()) {
    if (prototypes.count(type) > 1)
      throw OperatorError("its type '{}' has several prototypes", printableLine(type));
    inherited = fieldsOf(own->second);
    addFilesIn(own->second.child("testcases"), supportFiles);
  } else if (const Yaml fields = builtIn()["types"][type]) {
    for (const auto& [name, value] : fields.entries()) inherited[name] = value.text();
    hasBuiltInTemplate = fields_["template"].empty();
    neededProgram = inherited["needs"];
  } else {
    throw OperatorError(
        "its type '{}' is not built in; export its prototype too, and import a folder with both",
        printableLine(type));
  }
  for (const char* name :
       {"template", "iscombinatortemplate", "allowmultiplestdins", "testsplitterre", "language", "acelang",
        "grader", "cputimelimitsecs", "memlimitmb", "sandboxparams", "uiplugin", "prototypeextra"}) {
    if (fields_[name].empty()) fields_[name] = inherited[name];
  }
  if (fields_["grader"].empty()) fields_["grader"] = "EqualityGrader";
  addParameters(inherited);
}

void Question::addParameters(const Files& fields) {
  const auto field = [&](const char* name) { return fields.contains(name) ? fields.at(name) : ""; };
  std::string text = field("templateparams");
  const std::string language = lowerAscii(field("templateparamslang"));
  if (trimmed(text).empty()) return;
  const char* const random = "its parameters are drawn anew for each student";
  if (language == "twig") {
    if (Pattern(R"(\{[{%](?s:.)*\b(random\s*\(|shuffle\b))").find(text)) throw OperatorError("{}", random);
    try {
      text = twig_.renderText(text, {{"STUDENT", withheld("STUDENT")}, {"QUIZ", withheld("QUIZ")}});
    } catch (const OperatorError& error) {
      throw OperatorError("the text of its parameters {}", error.what());
    }
  } else if (!language.empty() && language != "none") {
    if (isSet(field("templateparamsevalpertry"))) throw OperatorError("{}", random);
    text = field("templateparamsevald");
    if (text.empty())
      throw OperatorError("its parameters come from a program, whose output is not in the file");
  }
  parameters_.update(objectIn(text, "template parameters"));
}

void Question::readCases(pugi::xml_node element) {
  const bool selectsPrechecks = trimmed(fields_["precheck"]) == "3";
  for (const pugi::xml_node test : element.child("testcases").children("testcase")) {
    if (selectsPrechecks && test.attribute("testtype").as_int() == 1) continue;
    if (cases.size() == kMostCases) throw OperatorError("it is over the limit of {} tests", kMostCases);
    const auto mark = parseNumber(trimmed(test.attribute("mark").as_string("1")));
    if (!mark || *mark < 0) throw OperatorError("the mark of test {} is not a number", cases.size() + 1);
    const char* const display = test.attribute("hidden").as_bool() ? "HIDE" : "SHOW";
    cases.push_back({.number = cases.size() + 1,
                     .code = textIn(test.child("testcode")),
                     .input = textIn(test.child("stdin")),
                     .expected = textIn(test.child(test.child("output") ? "output" : "expected")),
                     .extra = textIn(test.child("extra")),
                     .display = test.child("display") ? textIn(test.child("display")) : display,
                     .mark = *mark,
                     .isExample = test.attribute("useasexample").as_bool(),
                     .hidesRestIfFails = test.attribute("hiderestiffail").as_bool()});
  }
  if (cases.empty()) throw OperatorError("it has no tests");
}

Json Question::variables() const {
  Json question{{"parameters", parameters_}};
  for (const char* name : {"name", "questiontext", "answerpreload", "language", "globalextra",
                           "prototypeextra", "precheck", "allornothing", "acelang"})
    question[name] = (*this)[name];
  question["answer"] = withheld("the sample answer, which the student's program could then read");
  for (const std::string& name :
       splitWords("id questionid generalfeedback generalfeedbackformat testcases useace sandbox grader "
                  "cputimelimitsecs memlimitmb sandboxparams resultcolumns hidecheck penaltyregime uiplugin "
                  "iscombinatortemplate allowmultiplestdins attachments attachmentsrequired displayfeedback "
                  "stepinfo uiparameters"))
    question[name] = withheld("QUESTION." + name);
  Json all{{"QUESTION", question}, {"IS_PRECHECK", "0"}, {"ATTACHMENTS", ""}};
  if (isOn("hoisttemplateparams")) all.update(parameters_);
  for (const char* name : {"STUDENT", "QUIZ", "ANSWER_LANGUAGE"}) all[name] = withheld(name);
  return all;
}

void Question::fillInAllFields() try {
  const Json given = variables();
  for (const char* name : {"questiontext", "answer", "answerpreload", "globalextra", "prototypeextra"})
    fields_[name] = twig_.renderText(fields_[name], given);
  for (Case& test : cases) {
    for (std::string* text : {&test.code, &test.input, &test.expected, &test.extra})
      *text = twig_.renderText(*text, given);
  }
} catch (const OperatorError& error) {
  throw OperatorError("its text, answer or a test {}", error.what());
}

std::vector<Piece> Question::program(const std::vector<const Case*>& tested) try {
  Json given = variables();
  if (isOn("iscombinatortemplate")) {
    given["TESTCASES"] = Json::array();
    for (const Case* test : tested) given["TESTCASES"].push_back(caseVariable(*test));
  } else {
    given["TEST"] = caseVariable(*tested.at(0));
  }
  if (hasBuiltInTemplate) given.update({{"SEPARATOR", kTestSeparator}, {"TYPE", fields_["coderunnertype"]}});
  return twig_.render(fields_["template"], given);
} catch (const OperatorError& error) {
  throw OperatorError("its template {}", error.what());
}

}  // namespace judge::importers::coderunner
