#pragma once

// A CodeRunner question of a Moodle XML export, with what it inherits from its type.

#include <pugixml.hpp>

#include "base/yaml.hpp"
#include "importers/coderunner_twig.hpp"

namespace judge::importers::coderunner {

/// data/importers/coderunner.yaml.
const Yaml& builtIn();

using Files = std::map<std::string, std::string>;
/// The questions that define a type, by its name.
using Prototypes = std::multimap<std::string, pugi::xml_node>;

struct Case {
  std::size_t number = 0;  ///< From 1.
  std::string code;
  std::string input;
  std::string expected;
  std::string extra;
  std::string display;
  double mark = 1;
  bool isExample = false;
  bool hidesRestIfFails = false;
};

/// The text of an element, or of its <text>.
std::string textIn(pugi::xml_node element);

/// Each OperatorError of this class says why the question cannot be imported, and does not name it.
class Question {
 public:
  Question(pugi::xml_node element, const Prototypes& prototypes);

  /// The text of an element, or "".
  std::string operator[](const std::string& field) const;
  bool isOn(const std::string& field) const;

  /// The program that tests an answer with these cases, which are one unless the template is a combinator.
  std::vector<Piece> program(const std::vector<const Case*>& tested);

  std::vector<Case> cases;  ///< Without those that only the Precheck button runs.
  Files supportFiles;
  Files pictures;
  Json sandboxParameters;
  bool hasBuiltInTemplate = false;
  std::string neededProgram;  ///< One that a built-in template starts, or empty.

 private:
  void inherit(const Prototypes& prototypes);
  void readCases(pugi::xml_node element);
  void addParameters(const Files& fields);
  Json variables() const;
  void fillInAllFields();

  Files fields_;
  Json parameters_ = Json::object();
  Twig twig_;
};

}  // namespace judge::importers::coderunner
