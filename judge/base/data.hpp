#pragma once

#include <map>
#include <string_view>

namespace judge::inline base {

/// Every file under judge/data/, by its path there. The build embeds them.
const std::map<std::string_view, std::string_view>& dataFiles();

inline std::string_view dataFile(std::string_view name) {
  return dataFiles().at(name);
}

}  // namespace judge::inline base
