#include "grading/unit_python_imports.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "source/lexer.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kMostLibraries = 100;

using Statement = std::span<const source::Token>;

std::vector<Statement> statementsOf(const source::Tokens& tokens) {
  std::vector<Statement> statements;
  for (auto start = tokens.begin(); start != tokens.end();) {
    const auto next =
        std::find_if(start + 1, tokens.end(), [](const auto& token) { return token.startsLine; });
    statements.emplace_back(std::exchange(start, next), next);
  }
  return statements;
}

std::vector<std::string> modulesOf(Statement import) {
  std::vector<std::string> modules;
  std::string parent;
  std::string name;
  bool isAlias = false;
  for (const source::Token& token : import.subspan(1)) {
    if (token.text == ";") break;
    if (token.text == "import" || token.text == ",") {
      modules.push_back(parent + std::exchange(name, ""));
      if (token.text == "import") parent = modules.back() + ".";
      isAlias = false;
    } else if (token.text == "as") {
      isAlias = true;
    } else if (!isAlias && (token.isWord() || token.text == "." || token.text == "...")) {
      name += token.text;
    }
  }
  modules.push_back(parent + name);
  return modules;
}

/// Whether it may do something, such as set a variable that a library reads.
bool actsOnLoading(Statement statement) {
  const source::Token& first = statement[0];
  const bool isForScript = first.text == "if" && statement.size() > 1 && statement[1].text == "__name__";
  return first.kind != source::TokenKind::String && !isForScript &&
         !isOneOf(first.text, {"import", "from", "def", "async", "class", "@"});
}

std::set<std::string> modulesAmong(const SourceFiles& files) {
  std::set<std::string> names;
  for (const SourceFile& file : files) {
    for (const fs::path& part : fs::path(file.name)) names.insert(part.stem());
  }
  return names;
}

}  // namespace

std::vector<std::string> leadingImportsOf(SourceFiles tests, const SourceFiles& provided,
                                          const SourceFiles& solution) {
  std::set<std::string> helpers = modulesAmong(tests);
  helpers.merge(modulesAmong(provided));
  helpers.insert("");  // That of a relative import.
  const std::set<std::string> students = modulesAmong(solution);
  std::stable_partition(tests.begin(), tests.end(), [](const SourceFile& file) {
    return isOneOf(fs::path(file.name).filename().string(), {"conftest.py", "__init__.py"});
  });
  std::vector<std::string> libraries;
  for (const SourceFile& file : tests) {
    if (source::syntaxOf(file.name) != source::Syntax::Python) continue;
    const source::Tokens tokens = source::tokensOf(file.text, source::Syntax::Python);
    for (const Statement& statement : statementsOf(tokens)) {
      const source::Token& first = statement[0];
      if (first.offset > 0 && file.text[first.offset - 1] != '\n') continue;  // It is indented.
      if (actsOnLoading(statement)) return libraries;
      if (!isOneOf(first.text, {"import", "from"})) continue;
      for (const std::string& name : modulesOf(statement)) {
        const std::string top = name.substr(0, name.find('.'));
        if (helpers.contains(top)) return libraries;
        if (!students.contains(top) && !name.ends_with('.') && libraries.size() < kMostLibraries &&
            std::ranges::count(libraries, name) == 0)
          libraries.push_back(name);
      }
    }
  }
  return libraries;
}

}  // namespace judge::grading
