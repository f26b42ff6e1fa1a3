#include "grading/test_names.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"

namespace judge::grading {
namespace {

std::string globOf(const std::string& pattern) {
  return replaced(replaced(pattern, "\\", "\\\\"), "[", "\\[");
}

}  // namespace

bool matchesWholeName(const std::string& pattern, const std::string& name) {
  return fnmatch(globOf(pattern).c_str(), name.c_str(), 0) == 0;
}

bool matchesEndOfName(const std::string& pattern, const std::string& name) {
  const std::string glob = globOf(pattern);
  const std::string dotted =
      replaced(glob.ends_with("()") ? glob.substr(0, glob.size() - 2) : glob, "#", ".");
  const std::vector globs{dotted, "*[.:]" + dotted, dotted + "\\[*", "*[.:]" + dotted + "\\[*"};
  return std::ranges::any_of(
      globs, [&](const std::string& one) { return fnmatch(one.c_str(), name.c_str(), 0) == 0; });
}

}  // namespace judge::grading
