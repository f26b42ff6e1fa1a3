#include "build/header_sets.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/data.hpp"
#include "base/files.hpp"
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

using Line = std::span<const source::Token>;

/// `#define F(x) x + 1` as `F(x)=x + 1`. The same spaces make the program's own #define a mere repetition.
std::string macroFlagOf(Line line) {
  std::string flag;
  const bool hasParameters = line.size() > 3 && line[3].text == "(" && line[3].offset == line[2].end();
  bool inHead = true;
  for (std::size_t at = 2; at < line.size(); ++at) {
    if (!inHead && line[at].offset > line[at - 1].end()) flag += ' ';
    flag += line[at].text;
    if (inHead && (!hasParameters || line[at].text == ")")) {
      flag += '=';
      inHead = false;
    }
  }
  return flag;
}

class OpeningReader {
 public:
  explicit OpeningReader(const SourceFiles& files, HeaderSet ofFramework = {})
      : files_(files), ofFramework_(std::move(ofFramework)) {}

  LeadingIncludes opening;

  /// Whether the opening goes on after this file.
  bool read(const fs::path& name) {
    const auto file = std::ranges::find(files_, name.lexically_normal().string(), &SourceFile::name);
    if (file == files_.end() || !seen_.insert(file->name).second || seen_.size() > 32) return false;
    // The lexer does not know trigraphs, nor that GCC lets spaces follow the backslash that joins two lines.
    const std::size_t plain = std::min(file->text.find('\\'), file->text.find("?\?/"));
    const source::Tokens tokens =
        source::tokensOf(std::string_view(file->text).substr(0, plain), source::Syntax::C);
    std::string_view guard;
    for (auto start = tokens.begin(), end = start; start != tokens.end(); start = end) {
      end =
          std::find_if(start + 1, tokens.end(), [](const source::Token& token) { return token.startsLine; });
      const Line line(start, end);
      if (!start->inDirective || line.size() < 2) return false;
      const std::string_view directive = line[1].text;
      const std::string_view word = line.size() > 2 ? line[2].text : "";
      if (directive == "ifndef" && start == tokens.begin() && isNewGuard(word)) {
        guard = word;
      } else if (directive == "endif" && !guard.empty()) {
        guard = "";
      } else if ((directive != "define" || word != guard) && !take(line, name)) {
        return false;
      }
    }
    return plain == std::string::npos;
  }

 private:
  /// Any other name may be defined already, and then the compiler skips what follows.
  bool isNewGuard(std::string_view word) {
    const auto defines = [&](const std::string& macro) { return macro.starts_with(word); };
    return word.find("_H") != word.npos && !word.starts_with("_GLIBCXX") &&
           std::ranges::none_of(opening.macros, defines) && seen_.emplace(word).second;
  }

  bool take(Line line, const fs::path& within) {
    if (line.size() < 3) return false;
    const std::string_view directive = line[1].text;
    const std::string_view word = line[2].text;
    if (directive == "pragma") return word == "once";
    if (directive == "define") {
      if (word == "_CRT_SECURE_NO_WARNINGS") return true;  // Only Microsoft's headers look at it.
      if (!opening.headers.empty() || word.starts_with('_')) return false;
      opening.macros.push_back(macroFlagOf(line));
      return true;
    }
    if (directive != "include" || line[2].kind != source::TokenKind::HeaderName) return false;
    const std::string name(word.substr(1, word.size() - 2));
    if (!ofFramework_.contains(name)) {
      if (word[0] != '<') return read(within.parent_path() / name);
      if (!headerCosts().contains(name)) return false;
    }
    opening.headers.insert(name);
    return true;
  }

  const SourceFiles& files_;
  HeaderSet ofFramework_;
  std::set<std::string> seen_;  ///< Files and guards.
};

}  // namespace

LeadingIncludes leadingIncludesOf(const std::string& source, const SourceFiles& files) {
  OpeningReader reader(files);
  reader.read(source);
  LeadingIncludes& opening = reader.opening;
  if (opening.headers.contains("bits/stdc++.h")) opening.headers = {"bits/stdc++.h"};
  return opening.headers.empty() ? LeadingIncludes() : std::move(opening);
}

LeadingIncludes leadingFrameworkOf(const SourceFile& tests, const HeaderSet& ofFramework) {
  const SourceFiles alone{tests};
  OpeningReader reader(alone, ofFramework);
  reader.read(tests.name);
  // So that all problems share one precompiled header.
  std::erase_if(reader.opening.headers, [&](const std::string& name) { return !ofFramework.contains(name); });
  return std::move(reader.opening);
}

bool reachesIntoLibrary(const SourceFile& file) {
  const source::Tokens tokens = source::tokensOf(file.text, source::Syntax::C);
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    const std::string_view next = tokens[at + 1].text;
    if (word == "_Pragma" || (word == "pragma" && (next == "GCC" || next == "clang" || next == "pack")))
      return true;
    if (word == "namespace" && next == "std" && tokens[at + 2].text == "{") return true;
  }
  return false;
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

std::vector<HeaderSet> setsToPrecompile(const std::vector<HeaderSet>& programs, std::vector<HeaderSet> built,
                                        int leastUses) {
  std::map<HeaderSet, int> uses;
  for (const HeaderSet& headers : programs) ++uses[headers];
  // Where no two programs open alike, nearly all still have this one.
  uses.try_emplace({"iostream"}, 0);
  std::vector<std::pair<HeaderSet, int>> sets(uses.begin(), uses.end());
  std::ranges::stable_sort(sets, {},
                           [](const auto& set) { return std::pair(-set.second, costOf(set.first)); });

  std::vector<HeaderSet> chosen;
  for (const auto& set : sets) {
    const HeaderSet& headers = set.first;
    int gainers = 0;
    for (const auto& [included, count] : uses) {
      if (holdsAll(included, headers) &&
          costOf(headers) - costOf(bestSubset(built, included)) >= kLeastUsefulCost)
        gainers += count;
    }
    if (gainers < leastUses) continue;
    chosen.push_back(headers);
    built.push_back(headers);
    if (chosen.size() == kMostHeaderSets) break;
  }
  std::ranges::stable_sort(chosen, std::greater(), costOf);
  return chosen;
}

}  // namespace judge::build
