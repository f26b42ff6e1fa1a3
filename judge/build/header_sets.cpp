#include "build/header_sets.hpp"

#include <algorithm>
#include <map>

#include "base/data.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace judge::build {
namespace {

constexpr std::size_t kMostHeaderSets = 8;
constexpr int kLeastUsefulCost = 100;

const std::map<std::string, int>& headerCosts() {
  static const auto costs = [] {
    std::map<std::string, int> read;
    const Yaml table = Yaml::parse(dataFile("standard_headers.yaml"), "standard_headers.yaml");
    for (const auto& [name, cost] : table.entries()) read[name] = static_cast<int>(cost.number());
    return read;
  }();
  return costs;
}

bool skipPrefix(std::string_view& text, std::string_view prefix) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void skipPast(std::string_view& text, std::string_view end) {
  const std::size_t at = text.find(end);
  text = at == std::string_view::npos ? "" : text.substr(at + end.size());
}

/// Up to the first thing that could join or split lines in a way that our reading would miss.
std::string_view plainStart(std::string_view source) {
  std::size_t end = std::min(source.find('\\'), source.find("?\?/"));
  for (std::size_t at = 0; (at = source.find('\r', at)) < end; ++at) {
    if (source.substr(at, 2) != "\r\n") end = at;
  }
  return source.substr(0, end);
}

bool holdsAll(const HeaderSet& whole, const HeaderSet& part) {
  return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

/// What programs include, and what the commonest of them share.
std::set<HeaderSet> candidateSets(const std::map<HeaderSet, int>& uses) {
  constexpr std::size_t kMostCandidates = 500;
  std::set<HeaderSet> candidates;
  for (const auto& [headers, count] : uses) {
    for (const std::string& header : headers) candidates.insert({header});
    if (candidates.size() > kMostCandidates && count == 1) continue;
    for (const HeaderSet& other : candidates.size() > kMostCandidates ? std::set<HeaderSet>() : candidates) {
      HeaderSet shared;
      std::set_intersection(headers.begin(), headers.end(), other.begin(), other.end(),
                            std::inserter(shared, shared.end()));
      candidates.insert(shared);
    }
    candidates.insert(headers);
  }
  return candidates;
}

}  // namespace

HeaderSet leadingHeaders(std::string_view source) {
  HeaderSet headers;
  std::string_view rest = plainStart(source);
  for (bool atLineStart = true; !rest.empty();) {
    if (skipPrefix(rest, "/*")) {
      skipPast(rest, "*/");
    } else if (skipPrefix(rest, "\n") || skipPrefix(rest, "\r\n")) {
      atLineStart = true;
    } else if (skipPrefix(rest, "//") ||
               (atLineStart && skipPrefix(rest, "#define _CRT_SECURE_NO_WARNINGS") &&
                trimmed(rest.substr(0, rest.find('\n'))).size() <= 1)) {
      skipPast(rest, "\n");  // Only Microsoft's headers look at that macro.
      atLineStart = true;
    } else if (atLineStart && skipPrefix(rest, "#") && skipPrefix(rest, "include") && skipPrefix(rest, "<")) {
      const std::size_t end = rest.find('>');
      if (end == std::string_view::npos || !headerCosts().contains(std::string(rest.substr(0, end)))) break;
      headers.emplace(rest.substr(0, end));
      rest.remove_prefix(end + 1);
      atLineStart = false;
    } else {
      break;
    }
  }
  return headers.contains("bits/stdc++.h") ? HeaderSet{"bits/stdc++.h"} : headers;
}

int costOf(const HeaderSet& headers) {
  int cost = 0;
  for (const std::string& header : headers) cost += headerCosts().at(header);
  return cost;
}

HeaderSet bestSubset(const std::vector<HeaderSet>& sets, const HeaderSet& included) {
  HeaderSet best;
  for (const HeaderSet& set : sets) {
    if (holdsAll(included, set) && costOf(set) > costOf(best)) best = set;
  }
  return best;
}

std::vector<HeaderSet> setsWorthBuilding(const std::vector<HeaderSet>& programs, std::vector<HeaderSet> built,
                                         int workers) {
  // Precompiling costs as much as three or four uses save, and other workers go without it meanwhile.
  const int usesToPay = 2 + 2 * workers;
  std::map<HeaderSet, int> uses;
  for (const HeaderSet& headers : programs) ++uses[headers];
  std::set<HeaderSet> candidates = candidateSets(uses);
  std::erase_if(candidates, [](const HeaderSet& set) { return costOf(set) < kLeastUsefulCost; });

  std::vector<HeaderSet> chosen;
  while (chosen.size() < kMostHeaderSets) {
    std::pair<std::int64_t, HeaderSet> best;
    for (const HeaderSet& candidate : candidates) {
      const int cost = costOf(candidate);
      std::int64_t gain = -usesToPay * cost;
      for (const auto& [headers, count] : uses) {
        if (holdsAll(headers, candidate))
          gain += count * std::max(0, cost - costOf(bestSubset(built, headers)));
      }
      if (gain > best.first) best = {gain, candidate};
    }
    if (best.first == 0) break;
    chosen.push_back(best.second);
    built.push_back(best.second);
  }
  return chosen;
}

}  // namespace judge::build
