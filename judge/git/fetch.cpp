#include "git/fetch.hpp"

#include <algorithm>
#include <utility>

#include "base/pattern.hpp"
#include "git/command.hpp"

namespace judge::git {
namespace {

const std::string kFetchedRef = "refs/heads/fetched";

struct Silence : JudgeError {
  using JudgeError::JudgeError;
};

/// Git may remove a file while we look.
std::set<fs::path> filesUnder(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    if (entry->is_regular_file(gone)) files.insert(entry->path());
  }
  return files;
}

/// A pack says in its first bytes how many are to come.
std::int64_t objectsIn(const fs::path& file) try {
  if (file.parent_path().filename() != "pack") return 1;
  const std::string start = readStart(file, 12);
  if (!start.starts_with("PACK") || start.size() < 12) return 0;
  std::int64_t count = 0;
  for (const unsigned char byte : start.substr(8)) count = count * 256 + byte;
  return count;
} catch (const OperatorError&) {
  return 0;
}

/// As hosts word it. They say the same of a private repository that the teacher may not see.
bool saysMissing(const std::string& errors) {
  static const Pattern missing(
      R"((?i)repository(?: '.*')? not found|does not appear to be a git repository|repository not exported)"
      R"(|project you were looking for could not be found|cannot find repository|repository does not exist)");
  return missing.find(printable(errors)).has_value();
}

class Fetcher {
 public:
  Fetcher(const fs::path& kept, const FetchLimits& limits) : kept_(kept), limits_(limits) {}

  Fetched from(const std::string& address) {
    prepare();
    try {
      return fetchDefault(address);
    } catch (...) {
      undo();
      throw;
    }
  }

 private:
  /// Clears away what a fetch left when it was killed.
  void prepare() {
    if (!fs::exists(kept_ / "HEAD")) makeRepository(kept_);
    for (const fs::path& file : filesUnder(kept_)) {
      const bool isLeft = file.filename().native().starts_with("tmp_") ||
                          isOneOf(file.extension().native(), {".lock", ".keep"});
      if (isLeft) fs::remove(file);
    }
    before_ = filesUnder(kept_);
    if (before_.contains(kept_ / kFetchedRef)) tipBefore_ = readFile(kept_ / kFetchedRef);
  }

  void undo() const {
    if (!tipBefore_.empty()) writeAtomically(kept_ / kFetchedRef, tipBefore_);
    for (const fs::path& file : filesUnder(kept_)) {
      if (!before_.contains(file)) fs::remove(file);
    }
  }

  /// Returns the bytes.
  std::int64_t checkSize() const {
    std::int64_t bytes = 0;
    std::int64_t objects = 0;
    for (const fs::path& file : filesUnder(kept_ / "objects")) {
      std::error_code gone;
      const std::uintmax_t size = fs::file_size(file, gone);
      bytes += gone ? 0 : static_cast<std::int64_t>(size);
      objects += objectsIn(file);
    }
    if (bytes >= limits_.bytes) throw JudgeError("is over the limit of {} MiB", limits_.bytes / kMiB);
    if (objects > limits_.objects) throw JudgeError("is over the limit of {} objects", limits_.objects);
    return bytes;
  }

  Finished ask(const std::vector<std::string>& arguments) const {
    using Clock = std::chrono::steady_clock;
    Command command{
        .repository = kept_, .isTeachers = true, .mostFileBytes = limits_.bytes, .mostTime = limits_.time};
    // Objects stay in their pack, where they can be counted. A log of the branch would hold the address.
    for (const char* setting :
         {"fetch.unpackLimit=1", "core.logAllRefUpdates=false", "core.hooksPath=/dev/null", "gc.auto=0",
          "maintenance.auto=false", "fetch.writeCommitGraph=false", "pack.threads=1", "core.maxTreeDepth=256",
          "credential.interactive=false", "transfer.bundleURI=false"})
      command.arguments.insert(command.arguments.end(), {"-c", setting});
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    command.watch = [this, bytes = std::int64_t{-1}, grown = Clock::now()]() mutable {
      const std::int64_t now = checkSize();
      if (std::exchange(bytes, now) != now) grown = Clock::now();
      if (Clock::now() - grown > limits_.silence)
        throw Silence("nothing came for {}", counted(limits_.silence.count(), "second"));
    };
    Finished finished = run(command);
    checkSize();
    return finished;
  }

  Finished fetchBranch(const std::string& address, const std::string& branch) const {
    const std::vector<std::string> arguments{"fetch",
                                             "--quiet",
                                             "--no-tags",
                                             "--no-prune",
                                             "--no-recurse-submodules",
                                             "--no-write-fetch-head",
                                             "--update-shallow",
                                             "--",
                                             address,
                                             "+" + branch + ":" + kFetchedRef};
    Finished finished = ask(arguments);
    if (!tipBefore_.empty() || !contains(finished.errors, "mismatched algorithms")) return finished;
    makeRepository(kept_, contains(finished.errors, "server sha256") ? "objectformat = sha256\n" : "");
    return ask(arguments);
  }

  Fetched fetchDefault(const std::string& address) const {
    Finished finished = fetchBranch(address, "HEAD");
    if (!finished.isDone && contains(finished.errors, "couldn't find remote ref HEAD")) {
      const Finished listed = ask({"ls-remote", "--heads", "--", address});
      if (fs::file_size(listed.outputFile()) > kMiB)
        throw JudgeError("has too many branches, and none is the default");
      std::vector<std::string> branches;
      for (const std::string& line : splitLines(listed.output()))
        branches.push_back(line.substr(line.find('\t') + 1));
      const std::string branch = likelyBranch(branches, "refs/heads/");
      if (branch.empty()) return {Fetched::State::Empty};
      finished = fetchBranch(address, branch);
    }
    if (finished.isDone) return {Fetched::State::Found, std::string(trimmed(readFile(kept_ / kFetchedRef)))};
    if (saysMissing(finished.errors)) return {Fetched::State::Missing};
    throw JudgeError("{}", finished.cause());
  }

  const fs::path& kept_;
  const FetchLimits& limits_;
  std::set<fs::path> before_;
  std::string tipBefore_;
};

/// On this machine, the other side of a fetch would run in the student's repository.
Fetched fetchLocal(const Address& address, const fs::path& kept, const FetchLimits& limits) {
  if (!fs::is_directory(address.base)) throw JudgeError("there is no folder {}", address.base);
  fs::path path = address.path;
  if (!fs::exists(fs::symlink_status(path))) path += ".git";
  if (!fs::exists(fs::symlink_status(path))) return {Fetched::State::Missing};
  const fs::path real = fs::canonical(address.base) / path.lexically_relative(address.base);
  if (fs::weakly_canonical(real) / "" != real / "" || fs::is_symlink(real))
    throw JudgeError("lies behind a link, which is not followed");
  const Repository view = Repository::viewOf(real);
  Fetched fetched = Fetcher(kept, limits).from(view.folder());
  if (fetched.state == Fetched::State::Missing) throw JudgeError("is a damaged repository");
  return fetched;
}

}  // namespace

Fetched fetch(const Address& address, const fs::path& kept, const FetchLimits& limits) try {
  return address.path.empty() ? Fetcher(kept, limits).from(address.text) : fetchLocal(address, kept, limits);
} catch (const Silence& error) {
  return {.state = Fetched::State::Silent, .cause = error.what()};
} catch (const std::exception& error) {
  return {.cause = error.what()};
}

}  // namespace judge::git
