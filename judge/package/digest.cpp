#include "package/digest.hpp"

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "package/layout.hpp"

namespace judge::package {
namespace {

/// What only people read, so that a corrected statement costs no regrade.
bool isOnlyRead(const fs::path& entry) {
  static const WordSet folders =
      wordSet("statement statements statement-sections problem_statement problem_slide attachments starter");
  static const Pattern text(
      R"((?i)\A(?:problem|statement|task|readme)(?:\.[a-z-]+)?\.(?:md|tex|pdf|html)\z)");
  const std::string name = entry.filename();
  return fs::is_directory(entry) ? folders.contains(name) : text.find(name).has_value();
}

/// DOMjudge keeps a limit in a hidden file, but limits have an entry of their own.
void addProblemFiles(const fs::path& root, const fs::path& folder, FieldHasher& hasher) {
  for (const fs::path& entry : entriesWithoutClutter(folder)) {
    if (folder == root && isOnlyRead(entry)) continue;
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
  for (const TestCase& test : problem.tests) {
    // No file states a default, and a release may change it.
    hasher.add("comparison", joined(test.checkerArgs, "\n"));
    for (const fs::path& file : {test.storedInput, test.storedAnswer}) {
      const fs::path name = file.lexically_relative(problem.root);
      if (!name.empty() && isOnlyRead(problem.root / *name.begin()) && fs::exists(file))
        hasher.add(name.string(), sha256OfFile(file));
    }
  }
  return hasher.finish();
}

}  // namespace judge::package
