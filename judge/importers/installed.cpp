#include "importers/installed.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::importers {
namespace {

/// As pip compares names.
std::string plainPackageName(const std::string& name) {
  return replaced(replaced(lowerAscii(name), "_", "-"), ".", "-");
}

/// The names that a fixed command lists. No text of a source is ever part of it.
std::optional<std::set<std::string>> namesListedBy(const char* command) {
  FILE* const pipe = popen(command, "re");  // NOLINT(cert-env33-c)
  if (pipe == nullptr) return std::nullopt;
  std::string listed;
  std::string buffer(64 * kKiB, '\0');
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe))
    listed.append(buffer, 0, count);
  if (pclose(pipe) != 0) return std::nullopt;
  std::set<std::string> names;
  for (const std::string& line : splitLines(listed)) {
    if (!line.starts_with("installed ")) continue;
    for (const std::string& word : splitWords(replaced(line, ",", " "))) names.insert(plainPackageName(word));
  }
  return names;
}

bool hasNodePackage(const std::string& name) {
  std::error_code unusable;
  return std::ranges::any_of(
      std::vector<fs::path>{"/usr/share/nodejs", "/usr/lib/node_modules", "/usr/local/lib/node_modules"},
      [&](const fs::path& folder) { return fs::exists(folder / name / "package.json", unusable); });
}

}  // namespace

std::optional<std::vector<std::string>> missingPackages(const std::string& manager,
                                                        std::vector<std::string> names) {
  if (manager == "npm") {
    std::erase_if(names, hasNodePackage);
    return names;
  }
  if (manager != "apt" && manager != "pip") return std::nullopt;
  // With -I, Python imports nothing from the working folder, which may be the source.
  const auto installed = namesListedBy(
      manager == "apt" ? R"(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' 2>/dev/null)"
                       : R"(python3 -I -c 'import importlib.metadata as m
print("installed", *(d.metadata["Name"] for d in m.distributions()))' 2>/dev/null)");
  if (!installed) return std::nullopt;
  std::erase_if(names, [&](const std::string& name) { return installed->contains(plainPackageName(name)); });
  return names;
}

bool isOnPath(const std::string& program) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((fs::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

}  // namespace judge::importers
