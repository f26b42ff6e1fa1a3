#include "sandbox/supervisor/proc.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "base/unique_fd.hpp"

namespace judge::sandbox {

std::string readProc(const std::string& file) {
  const UniqueFd fd(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 4096> buffer;
  std::string text;
  while (fd && text.size() < kMostProcBytes) {
    const ssize_t count = read(fd.get(), buffer.data(), buffer.size());
    if (count <= 0) break;
    text.append(buffer.data(), count);
  }
  return text;
}

std::vector<std::string> namesIn(const std::string& folder, std::size_t most) {
  std::vector<std::string> names;
  if (DIR* listing = opendir(folder.c_str())) {
    for (const dirent* entry = nullptr; names.size() <= most && (entry = readdir(listing)) != nullptr;) {
      if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
    }
    closedir(listing);
  }
  return names;
}

std::vector<std::string> wordsOf(const std::string& text, std::size_t from) {
  std::vector<std::string> words;
  while ((from = text.find_first_not_of(" \n", from)) != std::string::npos) {
    words.push_back(text.substr(from, text.find_first_of(" \n", from) - from));
    from += words.back().size();
  }
  return words;
}

std::int64_t statusField(const std::string& status, const std::string& name, int base) {
  const std::size_t at = status.find("\n" + name + ":");
  if (at == std::string::npos) return 0;
  return static_cast<std::int64_t>(std::strtoull(status.c_str() + at + name.size() + 2, nullptr, base));
}

std::string linkTo(int fd) {
  return "/proc/self/fd/" + std::to_string(fd);
}

std::string targetOf(const std::string& link) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlink(link.c_str(), target.data(), target.size());
  return size > 0 ? std::string(target.data(), size) : "";
}

}  // namespace judge::sandbox
