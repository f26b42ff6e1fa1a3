#include "build/header_sets.hpp"

#include <algorithm>
#include <map>

#include "base/data.hpp"
#include "base/yaml.hpp"
#include "source/lexer.hpp"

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

HeaderSet leadingHeaders(std::string_view text) {
  HeaderSet headers;
  // The lexer does not know trigraphs, nor that GCC lets spaces follow the backslash that joins two lines.
  const source::Tokens tokens =
      source::tokensOf(text.substr(0, std::min(text.find('\\'), text.find("?\?/"))), source::Syntax::C);
  for (auto line = tokens.begin(), end = line; line != tokens.end() && line->inDirective; line = end) {
    end = std::find_if(line + 1, tokens.end(), [](const source::Token& token) { return token.startsLine; });
    if (end - line < 3) break;
    const std::string_view word = line[2].text;
    if (line[1].text == "define" && word == "_CRT_SECURE_NO_WARNINGS")
      continue;  // Only Microsoft's look at it.
    const std::string name(word.substr(1, word.size() - 2));
    if (line[1].text != "include" || word[0] != '<' || !headerCosts().contains(name)) break;
    headers.insert(name);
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
