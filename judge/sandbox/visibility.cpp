#include "sandbox/visibility.hpp"

#include <glob.h>

#include <algorithm>
#include <fstream>

namespace judge::sandbox {
namespace {

/// Not all of /usr: people keep their files in /usr/local, /usr/share and /usr/src.
const std::vector<std::string> kSystemPaths{"/bin",
                                            "/lib",
                                            "/lib64",
                                            "/usr/bin",
                                            "/usr/lib",
                                            "/usr/lib64",
                                            "/usr/libexec",
                                            "/usr/include",
                                            "/etc/ld.so.cache",
                                            "/etc/alternatives",
                                            "/dev/urandom",
                                            "/dev/random",
                                            "/usr/share/zoneinfo"};

const std::vector<PathAlias> kStreamAliases{{"/dev/fd", "/proc/self/fd"},
                                            {"/dev/stdin", "/proc/self/fd/0"},
                                            {"/dev/stdout", "/proc/self/fd/1"},
                                            {"/dev/stderr", "/proc/self/fd/2"}};

template <class Folders>
bool isWithinAny(const fs::path& path, const Folders& folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&](const auto& folder) { return isWithin(path, folder); });
}

/// Canonical, and none inside another.
std::vector<std::string> outermost(const std::set<fs::path>& paths) {
  std::set<fs::path> canonical;
  std::error_code missing;
  for (const fs::path& path : paths) canonical.insert(fs::canonical(path, missing));
  canonical.erase(fs::path());
  std::vector<std::string> outer;
  for (const fs::path& path : canonical) {
    if (outer.empty() || !isWithin(path, outer.back())) outer.push_back(path);
  }
  return outer;
}

/// Landlock cannot take a folder out of a grant, so we grant its siblings.
void addAllBut(const fs::path& path, const std::vector<std::string>& masked,
               std::vector<std::string>& readable) {
  if (isWithinAny(path, masked)) return;
  if (std::none_of(masked.begin(), masked.end(),
                   [&](const std::string& mask) { return isWithin(mask, path); })) {
    readable.push_back(path);
    return;
  }
  for (const fs::path& entry : listFolder(path)) {
    if (!fs::is_symlink(entry)) addAllBut(entry, masked, readable);
  }
}

/// A read-only mount does not keep a program from connecting to these.
std::vector<fs::path> boundSockets() {
  std::vector<fs::path> paths;
  std::ifstream table("/proc/self/net/unix");
  for (std::string line; std::getline(table, line);) {
    std::error_code gone;
    const std::size_t at = line.find(" /");
    if (at != std::string::npos && fs::is_socket(line.substr(at + 1), gone))
      paths.emplace_back(line.substr(at + 1));
  }
  return paths;
}

}  // namespace

std::set<fs::path> existingMatches(const std::vector<std::string>& patterns) {
  std::set<fs::path> paths;
  for (const std::string& pattern : patterns) {
    glob_t matches{};
    glob(pattern.c_str(), 0, nullptr, &matches);
    paths.insert(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
  }
  return paths;
}

void setVisibility(Setup& setup, const std::vector<std::string>& extra, const std::vector<fs::path>& hidden) {
  std::set<fs::path> named = existingMatches(kSystemPaths);
  named.merge(existingMatches(extra));
  setup.readable = outermost(named);

  setup.aliases = kStreamAliases;
  std::vector<std::string> reachable = setup.readable;
  for (const fs::path& path : named) {
    if (isWithinAny(path, reachable) || !fs::exists(path)) continue;
    setup.aliases.push_back({path, fs::canonical(path)});
    reachable.push_back(path);
  }

  std::vector<fs::path> unwanted = setup.ownsNetwork ? boundSockets() : std::vector<fs::path>();
  unwanted.insert(unwanted.end(), hidden.begin(), hidden.end());
  std::set<fs::path> exposed;
  for (const fs::path& path : unwanted) {
    std::error_code missing;
    const fs::path real = fs::canonical(path, missing);
    if (!missing && isWithinAny(real.parent_path(), setup.readable)) exposed.insert(real);
  }
  setup.masked = outermost(exposed);
  if (setup.isolation != Isolation::Landlock) return;
  for (const std::string& path : std::exchange(setup.readable, {}))
    addAllBut(path, setup.masked, setup.readable);
}

std::vector<std::string> installationOf(const fs::path& program) {
  std::vector<std::string> paths;
  if (!isWithinAny(program, kSystemPaths)) paths.push_back(program);
  // A Python virtual environment holds only a link to the program.
  if (const fs::path venv = program.parent_path().parent_path(); fs::exists(venv / "pyvenv.cfg")) {
    paths.insert(paths.end(), {venv / "pyvenv.cfg", venv / "lib", venv / "lib64"});
  }
  const fs::path real = fs::canonical(program);
  const fs::path prefix = real.parent_path().parent_path();
  if (isWithinAny(real, kSystemPaths)) return paths;
  paths.push_back(real);
  const char* home = std::getenv("HOME");
  const bool isPersonal = prefix.filename() == ".local" || (home != nullptr && isWithin(home, prefix));
  if (real.parent_path().filename() != "bin" || isPersonal) return paths;
  for (const char* part :
       {"bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg", "share/zoneinfo", "*-linux-gnu"}) {
    paths.push_back(prefix / part);
  }
  return paths;
}

}  // namespace judge::sandbox
