#include "package/digest.hpp"

#include "base/hash.hpp"
#include "package/layout.hpp"

namespace judge::package {
namespace {

void addProblemFiles(const fs::path& root, const fs::path& folder, FieldHasher& hasher) {
  for (const fs::path& entry : listFolder(folder)) {
    // DOMjudge keeps a limit in a hidden file, but limits have an entry of their own.
    if (isClutter(entry)) continue;
    if (fs::is_regular_file(entry)) {
      hasher.add(entry.lexically_relative(root).string(), sha256OfFile(entry));
    } else if (fs::is_directory(entry) && !fs::exists(entry / "verdicts")) {  // Results may lie in a problem.
      refuseLinkLoop(entry);
      addProblemFiles(root, entry, hasher);
    }
  }
}

}  // namespace

std::string digestOf(const Problem& problem) {
  FieldHasher hasher;
  addProblemFiles(problem.root, problem.root, hasher);
  for (const fs::path& file : problem.rules.namedFiles) {  // Some may be hidden, or lie outside the folder.
    hasher.add(file.lexically_relative(problem.root).string(), sha256OfFile(file));
  }
  return hasher.finish();
}

}  // namespace judge::package
