#pragma once

// How BAPCtools orders and names the rules of generators.yaml.

#include "base/yaml.hpp"

namespace judge::package {

using NamedRules = std::vector<std::pair<std::string, Yaml>>;

/// A list keeps its order, and its members get numbers. A map goes by name.
NamedRules childRules(const Yaml& folder);

std::size_t countNumberedTests(const Yaml& folder);

/// "03-key", padded to the width of `last`.
std::string numberedName(const std::string& key, std::size_t number, std::size_t last);

/// "-2", for one of a rule's `counts`.
std::string countSuffix(const std::vector<int>& counts, int count);

}  // namespace judge::package
