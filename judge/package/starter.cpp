#include "package/starter.hpp"

#include "package/layout.hpp"

namespace judge::package {

SourceFiles starterFilesOf(const Problem& problem) {
  SourceFiles files = problem.rules.provided;
  for (const fs::path& folder : {problem.root / "attachments", problem.root / "starter"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::path& file : filesUnder(folder)) {
      const std::string name = file.lexically_relative(folder);
      std::erase_if(files, [&](const SourceFile& earlier) { return earlier.name == name; });
      files.push_back({name, readFile(file)});
    }
  }
  return files;
}

}  // namespace judge::package
