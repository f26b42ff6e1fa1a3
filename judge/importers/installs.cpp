#include "importers/installs.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/pattern.hpp"
#include "importers/installed.hpp"

namespace judge::importers {
namespace {

struct InstallCall {
  std::string manager;
  std::vector<std::string> words;  ///< After the verb. None if it only updates or cleans.
  bool adds = false;
};

std::optional<InstallCall> installCallOf(const ShellCommand& command) {
  static const Pattern call(
      R"(\A(?:(?:python[\d.]* -m |uv )?(pip)[\d.x]*|(apt)(?:-get|itude)?|(npm|yarn|pnpm))"
      R"(|(yum|dnf|apk|brew|snap|conda|mamba|gem|bundle|cargo|go|cpan|opam|cabal|raco pkg|composer|poetry|pipenv|uv)))"
      R"((?: -\S+(?: \S+=\S+)?)* (?:(install|add|ci|i|sync)|update|upgrade|dist-upgrade|autoremove|uninstall|purge))"
      R"((?= |\z))");
  std::vector<std::string> words = command.words;
  words[0] = command.program();
  for (std::string& word : words) std::ranges::replace(word, ' ', '_');
  const auto match = call.find(joined(words, " "));
  if (!match) return std::nullopt;
  const Pattern::Groups& groups = match->groups;
  const auto taken = std::ranges::count(groups[0], ' ') + 1;
  return InstallCall{groups[3].empty() ? groups[1] + groups[2] + groups[4] : "npm",
                     {command.words.begin() + taken, command.words.end()},
                     !groups[5].empty()};
}

/// Without its version, extras and conditions. Empty for a path, an address or a variable.
std::string packageNameOf(const std::string& manager, const std::string& word) {
  static const Pattern name(R"(\A(@[\w.-]+/)?\w[\w.+-]*(?=\z|[\s=<>!~;\[@]))");
  const auto match = name.find(word);
  const bool isFile = isOneOf(extensionOf(word), {".whl", ".deb", ".gz", ".zip"});
  return !match || isFile || (manager != "npm" && word[0] == '@') ? "" : match->groups[0];
}

}  // namespace

bool isInstall(const ShellCommand& command) {
  return installCallOf(command) || isOneOf(command.program(), {"add-apt-repository", "apt-key"});
}

bool usesNetwork(const ShellCommand& command) {
  static const Pattern call(R"(\A(?:(?:curl|wget) (?!.*(?:localhost|127\.0\.0\.1))|ssh|scp )"
                            R"(|git (?:-C \S+ )?(?:clone|pull|fetch|push|submodule)\b|docker))");
  return call.find(joined(command.words, " ")).has_value();
}

void Installs::add(const std::string& script) {
  fs::path folder;
  for (const ShellCommand& command : commandsOf(script)) {
    if (command.words[0] == "cd" && command.words.size() > 1)
      folder = (folder / command.words[1]).lexically_normal();
    const std::optional<InstallCall> call = installCallOf(command);
    if (!call || !call->adds) continue;
    if (call->manager == "pip") {
      addPip(call->words, folder);
      continue;
    }
    bool namesAny = false;
    for (const std::string& word : call->words) {
      if (word.starts_with('-')) continue;
      const std::string name = packageNameOf(call->manager, word);
      (name.empty() ? unknown_ : packages_[call->manager]).insert(name.empty() ? word : name);
      namesAny = true;
    }
    if (namesAny || call->manager == "apt") continue;
    if (call->manager == "npm") {
      addPackageJson(folder);
    } else {
      unknown_.insert(fmt::format("the list of `{}`", call->manager));
    }
  }
}

void Installs::addPip(const std::vector<std::string>& words, const fs::path& folder) {
  std::string before;
  for (const std::string& word : words) {
    if (isOneOf(before, {"-r", "--requirement"})) {
      addRequirements(word, folder);
    } else if (word.starts_with("-r") && word.size() > 2) {
      addRequirements(word.substr(2), folder);
    } else if (!word.starts_with('-') &&
               !isOneOf(before, {"-i", "-f", "-c", "-t", "--index-url", "--extra-index-url", "--target"})) {
      const std::string name = packageNameOf("pip", word);
      if (name != "pip") (name.empty() ? unknown_ : packages_["pip"]).insert(name.empty() ? word : name);
    }
    before = word;
  }
}

void Installs::addRequirements(const std::string& name, const fs::path& folder) {
  const std::optional<fs::path> file = listNamed(name, folder);
  if (!file) return;
  for (const std::string& line : splitLines(tree_.textOf(*file))) {
    std::vector<std::string> words = splitWords(line.substr(0, line.find('#')));
    if (!words.empty() && !words[0].starts_with('-')) words.resize(1);
    addPip(words, file->parent_path());
  }
}

void Installs::addPackageJson(const fs::path& folder) {
  const std::optional<fs::path> file = listNamed("package.json", folder);
  if (!file) return;
  const auto json = nlohmann::json::parse(tree_.textOf(*file), nullptr, false);
  if (!json.is_object()) unknown_.insert(*file);
  for (const char* key : {"dependencies", "devDependencies"}) {
    if (!json.contains(key) || !json[key].is_object()) continue;
    for (const auto& entry : json[key].items()) packages_["npm"].insert(entry.key());
  }
}

/// None if the tree lacks it, or it has been read.
std::optional<fs::path> Installs::listNamed(const std::string& name, const fs::path& folder) {
  constexpr std::size_t kMostLists = 100;
  fs::path file = (folder / name).lexically_normal();
  if (file.is_absolute()) file = file.lexically_relative(mount_);
  if (!tree_.has(file)) file = fs::path(name).lexically_normal();
  if (!tree_.has(file) || lists_.size() >= kMostLists) {
    unknown_.insert(name);
    return std::nullopt;
  }
  return lists_.insert(file).second ? std::optional(file) : std::nullopt;
}

void Installs::report(const std::string& who, Output& output) const {
  for (const auto& [manager, packages] : packages_) {
    const std::vector<std::string> names(packages.begin(), packages.end());
    const auto missing = missingPackages(manager, names);
    output.warn("{} would install with {}: {}. {}", who, manager, listed(names),
                !missing           ? "Check that this machine has them"
                : missing->empty() ? "This machine has them, though perhaps in other versions"
                                   : "Missing on this machine: " + listed(*missing));
  }
  if (!unknown_.empty()) {
    output.warn("{} would also install from {}. Check that this machine has what the tests need of that", who,
                listed({unknown_.begin(), unknown_.end()}));
  }
}

}  // namespace judge::importers
