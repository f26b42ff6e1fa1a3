#include "authoring/generated_list.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace judge::authoring {
namespace {

constexpr const char* kGeneratedList = "data/.generated";

/// The hash of each listed file, by name.
std::map<std::string, std::string> readGeneratedList(const Draft& draft) {
  std::map<std::string, std::string> hashes;
  if (!fs::exists(draft.root() / kGeneratedList)) return hashes;
  for (const std::string& line : splitLines(readFile(draft.root() / kGeneratedList))) {
    const std::vector<std::string> words = splitWords(line);
    if (words.size() == 2) hashes[fs::path(words[1]).lexically_normal()] = words[0];
  }
  return hashes;
}

}  // namespace

void removeFormerFiles(Draft& draft, const std::set<std::string>& planned) {
  for (const auto& [name, hash] : readGeneratedList(draft)) {
    if (planned.contains(name) || !isWithin(name, "data") || !fs::is_regular_file(draft.root() / name))
      continue;
    if (sha256OfFile(draft.root() / name) == hash) draft.remove(name);
  }
}

void refuseToReplaceOwnInputs(const Draft& draft, const package::Problem& original) {
  const std::map<std::string, std::string> listed = readGeneratedList(draft);
  for (const auto& [name, content] : draft.changes()) {
    if (listed.empty() || !name.ends_with(".in") || listed.contains(name) ||
        !fs::exists(original.root / name))
      continue;
    throw OperatorError(
        "{}: a rule in generators.yaml would replace this test, which `judge gen` did not make; rename or "
        "delete one of them",
        (original.origin / name).string());
  }
}

void listGeneratedFiles(Draft& draft, const std::set<std::string>& planned) {
  std::string list;
  for (const std::string& name : planned) {
    if (fs::exists(draft.root() / name)) list += sha256OfFile(draft.root() / name) + "  " + name + "\n";
  }
  draft.put(kGeneratedList, job::Blob(list));
}

}  // namespace judge::authoring
