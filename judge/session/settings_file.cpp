#include "session/settings_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "package/load.hpp"

namespace judge::session {
namespace {

fs::path settingsFileIn(const fs::path& folder) {
  std::error_code unreadable;
  fs::path found;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    const std::string name = lowerAscii(entry.path().filename().string());
    if (name != "judge.yaml" && name != "judge.yml") continue;
    if (!found.empty()) throw OperatorError("{} and {}: keep one", found.string(), entry.path().string());
    found = entry.path().lexically_normal();
  }
  return found;
}

fs::path beside(const fs::path& path) {
  return (path / "..").lexically_normal();
}

/// With the links in its folders followed, but not its own.
fs::path placeOf(const fs::path& path) {
  const fs::path whole = (fs::absolute(path) / "").lexically_normal().parent_path();
  return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

/// In CI the course's repository is checked out inside the student's, which does not make it theirs.
bool holds(const fs::path& folder, const fs::path& problem) {
  const fs::path home = fs::weakly_canonical(fs::absolute(folder));
  if (!isWithin(placeOf(problem), home) && !isWithin(fs::absolute(problem).lexically_normal(), home))
    return false;
  for (fs::path inner = placeOf(problem); inner != home && isWithin(inner, home);
       inner = inner.parent_path()) {
    if (fs::is_directory(inner / ".git") && fs::exists(home / ".git")) return false;
  }
  return true;
}

void warnOfUnread(const fs::path& file, Status& status) {
  status.warn(file.string() + ": not read, as it may be a student's own; name it with --config to use it");
}

}  // namespace

fs::path settingsFileForClass(const fs::path& classPath, const fs::path& problems, Status& status) {
  for (const fs::path& folder :
       {classPath.empty() ? "." : beside(classPath), fs::path("."), beside(problems)}) {
    fs::path file = settingsFileIn(folder);
    if (file.empty()) continue;
    const bool isInClass =
        !classPath.empty() && isWithin(fs::canonical(folder), fs::weakly_canonical(fs::absolute(classPath)));
    if (!isInClass || holds(folder, problems)) return file;
    warnOfUnread(file, status);
  }
  return {};
}

fs::path settingsFileForSource(const fs::path& source, const fs::path& problems, const std::string& problem,
                               Status& status) {
  const fs::path path = package::findProblem(problem, problems);
  fs::path trusted;
  for (const fs::path& folder : {fs::path("."), beside(problems), beside(beside(path))}) {
    if (trusted.empty() && holds(folder, path)) trusted = settingsFileIn(folder);
  }
  constexpr int kFoldersNearby = 6;
  fs::path folder = placeOf(source);
  for (int up = 0; up < kFoldersNearby && !holds(folder, path); ++up, folder = folder.parent_path()) {
    if (const fs::path file = settingsFileIn(folder); !file.empty()) warnOfUnread(file, status);
  }
  const bool isUnseen = trusted.empty() && !isWithin(placeOf(source), fs::current_path());
  if (const fs::path file = isUnseen ? settingsFileIn(".") : ""; !file.empty()) warnOfUnread(file, status);
  return trusted;
}

}  // namespace judge::session
