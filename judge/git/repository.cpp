#include "git/repository.hpp"

#include "base/pattern.hpp"
#include "git/command.hpp"
#include "git/listings.hpp"

namespace judge::git {
namespace {

constexpr int kMostCommits = 10'000;
constexpr int kMostParts = 200'000;

bool isPlainPart(const fs::file_status& status) {
  return fs::is_regular_file(status) || fs::is_directory(status);
}

/// Whether it is there. A link could lead to another student's work, and a pipe would never end.
bool checkPart(const fs::path& part) {
  const fs::file_status status = fs::symlink_status(part);
  if (!fs::exists(status)) return false;
  bool isPlain = isPlainPart(status);
  if (fs::is_directory(status)) {
    int count = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(part)) {
      if (++count > kMostParts)
        throw JudgeError("has more than the limit of {} files of git's own", kMostParts);
      isPlain = isPlain && isPlainPart(entry.symlink_status());
    }
  }
  if (!isPlain) throw NoHistory("git's own '{}' is or holds a link, which is not followed", part.filename());
  return true;
}

/// All that is taken from its settings is how its files are stored.
std::string extensionsOf(const fs::path& own) {
  static const Pattern format(R"((?i)^\s*(?:objectformat\s*=\s*sha256|refstorage\s*=\s*reftable)\b)");
  std::string lines;
  if (!checkPart(own / "config")) return lines;
  for (const Pattern::Match& match : format.findAll(printable(readStart(own / "config", 64 * kKiB))))
    lines += match.groups[0] + "\n";
  return lines;
}

}  // namespace

std::string likelyBranch(const std::vector<std::string>& branches, const std::string& prefix) {
  if (branches.size() < 2) return branches.empty() ? "" : branches[0];
  for (const char* usual : {"main", "master"}) {
    if (isOneOf(prefix + usual, branches)) return prefix + usual;
  }
  throw JudgeError("has several branches, and none is the default");
}

Repository Repository::viewOf(const fs::path& folder) try {
  const fs::path own = fs::absolute(entryExists(folder / ".git") ? folder / ".git" : folder);
  if (!fs::is_directory(fs::symlink_status(own)))
    throw NoHistory("its .git points to another folder, which is not followed");
  if (!checkPart(own / "HEAD") || !checkPart(own / "objects")) throw NoHistory("is not a git repository");
  if (entryExists(own / "objects/info/alternates"))
    throw NoHistory("it borrows objects from another repository, which is not followed");
  const auto view = std::make_shared<TempFolder>();
  Repository repository(view->path());
  repository.view_ = view;
  makeRepository(view->path(), extensionsOf(own));
  writeFile(view->path() / "HEAD", readStart(own / "HEAD", 4 * kKiB));
  for (const std::string part : {"objects", "refs", "packed-refs", "reftable", "shallow"}) {
    if (part != "objects" && !checkPart(own / part)) continue;
    fs::remove(view->path() / part);
    fs::create_symlink(own / part, view->path() / part);
  }
  return repository;
} catch (const fs::filesystem_error& error) {
  throw JudgeError("cannot be read: {}", error.code().message());
}

std::string Repository::head() const {
  const Finished found = run({folder_, {"rev-parse", "--quiet", "--verify", "HEAD"}});
  if (found.isDone || !found.errors.empty()) return std::string(trimmed(found.output()));
  // A bare clone has the origin's branches as its own.
  for (const std::string prefix : {"refs/remotes/origin/", "refs/heads/"}) {
    const std::string branch = likelyBranch(
        splitLines(run({folder_, {"for-each-ref", "--format=%(refname)", prefix}}).output()), prefix);
    if (!branch.empty())
      return std::string(trimmed(run({folder_, {"rev-parse", "--verify", branch}}).output()));
  }
  return "";
}

std::vector<Commit> Repository::commits(const std::set<std::string>& tips) const {
  std::vector<Commit> all;
  if (tips.empty()) return all;
  const Command list{folder_,
                     {"rev-list", "--topo-order", "--reverse", fmt::format("--max-count={}", kMostCommits),
                      "--date=raw", "--format=%H %T %P,%cd", "--ignore-missing", "--stdin"},
                     joined({tips.begin(), tips.end()}, "\n") + "\n"};
  for (const std::string& line : splitLines(run(list).output())) {
    if (!line.starts_with("commit ")) all.push_back(commitIn(line));
  }
  return all;
}

bool Repository::isCutAt(const Commit& commit) const {
  if (!commit.parents.empty()) return true;
  // A shallow clone may well have the first commit, and lists that too.
  if (!fs::exists(folder_ / "shallow")) return false;
  const std::vector<std::string> lines =
      splitLines(run({folder_, {"cat-file", "commit", commit.id}}).output());
  return lines.size() > 1 && lines[1].starts_with("parent ");
}

}  // namespace judge::git
