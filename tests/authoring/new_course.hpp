#pragma once

#include "package/layout.hpp"
#include "support/support.hpp"

namespace judge::authoring {

inline std::map<std::string, std::string> snapshotOf(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::path& file : package::filesUnder(folder)) files[file] = readFile(file);
  return files;
}

/// A course with the problem of `judge new` in problems/p. All share a cache, so each program compiles once.
class NewCourse : public Course {
 public:
  NewCourse() {
    static const TempFolder made;
    if (fs::is_empty(made.path())) run({"new", made.path()});
    fs::create_directories(problem());
    fs::copy(made.path(), problem(), fs::copy_options::recursive);
  }

  CommandResult run(std::vector<std::string> args, const std::string& input = "") const {
    return judge(std::move(args), input);
  }

  fs::path problem() const { return path() / "problems/p"; }
  std::string stored(const std::string& name) const { return readFile(problem() / name); }
  void store(const std::map<std::string, std::string>& files) const { writeTree(problem(), files); }

  std::map<std::string, std::string> snapshot() const { return snapshotOf(path()); }
};

/// Whether a command ended with this code, and said `text` on either stream.
inline ::testing::AssertionResult ended(const CommandResult& result, int exitCode,
                                        const std::string& text = "") {
  const std::string said = result.out + result.err;
  if (result.exitCode == exitCode && said.find(text) != std::string::npos)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << "expected exit " << exitCode << " and '" << text << "', got exit " << result.exitCode << ":\n"
         << said;
}

}  // namespace judge::authoring
