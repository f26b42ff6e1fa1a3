#include "grading/unit_python_imports.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "base/text.hpp"
#include "source/lexer.hpp"

namespace judge::grading {
namespace {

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

void addModulesOf(Statement import, std::vector<std::string>& modules) {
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
    } else if (!isAlias && (token.isWord() || token.text.starts_with('.'))) {
      name += token.text;
    }
  }
  modules.push_back(parent + name);
}

/// Whether it stands at the margin and may do something, such as set a variable that a library reads.
bool actsOnLoading(Statement statement, std::string_view text) {
  const source::Token& first = statement[0];
  return (first.offset == 0 || text[first.offset - 1] == '\n') && first.kind != source::TokenKind::String &&
         !isOneOf(first.text, {"import", "from", "def", "async", "class", "@"});
}

}  // namespace

std::vector<std::string> leadingImportsOf(const SourceFiles& tests, const SourceFiles& ownFiles) {
  std::vector<std::string> modules;
  for (const SourceFile& file : tests) {
    if (source::syntaxOf(file.name) != source::Syntax::Python) continue;
    const source::Tokens tokens = source::tokensOf(file.text, source::Syntax::Python);
    const std::vector<Statement> statements = statementsOf(tokens);
    const auto acts = [&](Statement statement) { return actsOnLoading(statement, file.text); };
    // These run before the other files.
    if (isOneOf(fs::path(file.name).filename().string(), {"conftest.py", "__init__.py"}) &&
        std::ranges::any_of(statements, acts))
      return {};
    for (const Statement& statement : statements) {
      if (statement[0].kind == source::TokenKind::String) continue;
      if (!isOneOf(statement[0].text, {"import", "from"})) break;
      addModulesOf(statement, modules);
    }
  }
  std::set<std::string> own{""};
  for (const SourceFile& file : ownFiles) {
    for (const fs::path& part : fs::path(file.name)) own.insert(part.stem());
  }
  std::set<std::string> seen;
  std::erase_if(modules, [&](const std::string& name) {
    return own.contains(name.substr(0, name.find('.'))) || name.ends_with('.') || !seen.insert(name).second;
  });
  return modules;
}

}  // namespace judge::grading
