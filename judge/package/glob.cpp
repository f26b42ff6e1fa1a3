#include "package/glob.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/error.hpp"

namespace judge::package {
namespace {

bool matchesAnyExpansion(const std::string& pattern, const std::string& path, int flags, int& budget) {
  if (--budget < 0) throw OperatorError("a pattern has too many alternatives: {}", pattern);
  const std::size_t close = pattern.find('}');
  const std::size_t open = close == std::string::npos ? close : pattern.rfind('{', close);
  if (open == std::string::npos) return fnmatch(pattern.c_str(), path.c_str(), flags) == 0;
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t end = std::min(pattern.find(',', start), close);
    std::string expanded = pattern;
    expanded.replace(open, close + 1 - open, pattern, start, end - start);
    if (matchesAnyExpansion(expanded, path, flags, budget)) return true;
    start = end + 1;
  }
  return false;
}

bool matchesWithFlags(std::string pattern, const std::string& path, int flags) {
  if (pattern.ends_with('/')) pattern.pop_back();
  int budget = 2000;
  return matchesAnyExpansion(pattern, path, flags | FNM_PATHNAME, budget);
}

}  // namespace

bool matchesGlob(const std::string& pattern, const std::string& path) {
  return matchesWithFlags(pattern, path, FNM_LEADING_DIR);
}

bool matchesGlobExactly(const std::string& pattern, const std::string& path) {
  return matchesWithFlags(pattern, path, 0);
}

}  // namespace judge::package
