#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "package/load.hpp"
#include "package/recipes.hpp"

namespace judge::package {
namespace {

/// Splits at white space as a shell would, with quotes and backslashes.
std::vector<std::string> splitCommand(const Yaml& value, const std::string& command) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    const char next = i + 1 < command.size() ? command[i + 1] : '\0';
    if (!quote && trimmed({&c, 1}).empty()) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (c == '\\' && next && (!quote || (quote == '"' && (next == '"' || next == '\\')))) {
      words.back() += command[++i];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (quote) value.fail("a quote is not closed");
  if (words.empty()) value.fail("expected a generator and its arguments");
  return words;
}

/// `{seed:2}` differs from `{seed}` only in the seed that the command hashes to.
std::string withPlainSeed(std::string arg) {
  const std::size_t start = arg.find("{seed:");
  const std::size_t end = start == std::string::npos ? start : arg.find('}', start);
  return end == std::string::npos ? arg : arg.replace(start, end + 1 - start, "{seed}");
}

}  // namespace

GeneratorCall readCall(const Problem& problem, const RecipeDefaults& defaults, const Yaml& value, int count) {
  const std::string command =
      replaced(withConstants(problem, value.text()), "{count}", std::to_string(count));
  const std::vector<std::string> words = splitCommand(value, command);
  const auto named = defaults.namedGenerators.find(words[0]);
  GeneratorCall call{.program = named != defaults.namedGenerators.end()
                                    ? named->second
                                    : programAt(problem, generatorFile(problem, value, words[0])),
                     .retries = defaults.retries};
  for (std::size_t i = 1; i < words.size(); ++i) {
    call.args.push_back(withPlainSeed(replaced(words[i], "{name}", "testcase")));
  }
  const std::string counter = count == 1 ? "" : fmt::format(":{}", count - 1);
  const std::string hash = sha512(defaults.salt + counter + std::string(trimmed(command)));
  call.seed = std::stoul(hash.substr(hash.size() - 8), nullptr, 16) & 0x7fffffff;
  return call;
}

bool GeneratorCall::usesSeed() const {
  return argsWithSeed(0) != args;
}

std::vector<std::string> GeneratorCall::argsWithSeed(std::uint32_t value) const {
  std::vector<std::string> filled = args;
  for (std::string& arg : filled) arg = replaced(arg, "{seed}", std::to_string(value & 0x7fffffff));
  return filled;
}

}  // namespace judge::package
