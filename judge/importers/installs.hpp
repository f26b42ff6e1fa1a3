#pragma once

#include <map>
#include <set>

#include "importers/format.hpp"
#include "importers/shell.hpp"
#include "importers/tree.hpp"

namespace judge::importers {

/// Whether it installs or updates packages.
bool isInstall(const ShellCommand& command);

/// Whether it reaches another machine.
bool usesNetwork(const ShellCommand& command);

/// What a course's commands would install. They are never run.
class Installs {
 public:
  /// Lists of packages, such as requirements.txt, are read from the tree, which the commands know as `mount`.
  Installs(const SourceTree& tree, std::string mount) : tree_(tree), mount_(std::move(mount)) {}

  /// Takes the commands that install, and ignores the others.
  void add(const std::string& script);

  /// Says for each manager what `who` would install, and what of it this machine lacks.
  void report(const std::string& who, Output& output) const;

 private:
  void addPip(const std::vector<std::string>& words, const fs::path& folder);
  void addRequirements(const std::string& name, const fs::path& folder);
  void addPackageJson(const fs::path& folder);
  std::optional<fs::path> listNamed(const std::string& name, const fs::path& folder);

  const SourceTree& tree_;
  std::string mount_;
  std::map<std::string, std::set<std::string>> packages_;  ///< By manager.
  std::set<fs::path> lists_;                               ///< That were read.
  std::set<std::string> unknown_;                          ///< Lists and addresses that cannot be read here.
};

}  // namespace judge::importers
