#include "package/rule_names.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "package/recipes.hpp"

namespace judge::package {

NamedRules childRules(const Yaml& folder) {
  const Yaml data = folder["data"];
  if (!data.isList()) {
    NamedRules rules = data.entries();
    std::sort(rules.begin(), rules.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    return rules;
  }
  NamedRules rules;
  for (const Yaml& item : data.items()) {
    if (item.entries().size() != 1)
      item.fail("each item of the list is one 'name: rule'; indent the rule's keys more");
    rules.push_back(item.entries()[0]);
  }
  return rules;
}

std::size_t countNumberedTests(const Yaml& folder) {
  std::size_t total = 0;
  const bool numbered = folder["data"].isList();
  for (const auto& [key, rule] : childRules(folder)) {
    if (!isTestRule(rule)) {
      total += countNumberedTests(rule);
    } else if (numbered) {
      total += readCounts(rule).size();
    }
  }
  return total;
}

std::string numberedName(const std::string& key, std::size_t number, std::size_t last) {
  return fmt::format("{:0{}}{}{}", number, std::to_string(last).size(), key.empty() ? "" : "-", key);
}

std::string countSuffix(const std::vector<int>& counts, int count) {
  const auto [least, most] = std::minmax_element(counts.begin(), counts.end());
  const bool consecutive = *most - *least + 1 == static_cast<int>(counts.size());
  const std::size_t width = std::max(std::to_string(*least).size(), std::to_string(*most).size());
  return fmt::format("-{:0{}}", count, consecutive ? width : 1);
}

}  // namespace judge::package
