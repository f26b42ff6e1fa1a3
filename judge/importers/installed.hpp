#pragma once

#include <optional>
#include <string>
#include <vector>

namespace judge::importers {

/// Those of a manager's packages that this machine lacks, whatever their versions. None if it cannot tell,
/// which it can for "apt", "pip" and "npm".
std::optional<std::vector<std::string>> missingPackages(const std::string& manager,
                                                        std::vector<std::string> names);

bool isOnPath(const std::string& program);

}  // namespace judge::importers
