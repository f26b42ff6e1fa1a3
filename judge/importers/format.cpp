#include "importers/format.hpp"

#include <algorithm>
#include <cctype>

#include "package/load.hpp"

namespace judge::importers {

std::string slugOf(const std::string& title) {
  constexpr std::size_t kLongestName = 48;
  std::string spaced = lowerAscii(shortened(title, kLongestName));
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  return joined(splitWords(spaced), "-");
}

void Output::addProblem(const std::string& title, const std::function<void(const fs::path& folder)>& write) {
  const std::string slug = slugOf(title);
  const fs::path folder = folder_ / fmt::format("{:02}-{}", ++count_, slug.empty() ? "problem" : slug);
  try {
    fs::create_directories(folder);
    write(folder);
    package::loadProblem(folder);
    result_.problems.push_back(folder);
  } catch (const OperatorError& error) {
    result_.refusals.push_back(
        replaced(error.what(), folder.string() + "/", fmt::format("'{}' was not imported: ", title)));
    removeTree(folder);
  }
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 30;
  constexpr std::size_t kLongestName = 120;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(names.size(), kMostNames); ++i)
    shown.push_back(printableLine(shortened(names[i], kLongestName)));
  return joined(shown, ", ") +
         (names.size() > kMostNames ? fmt::format(" and {} more", names.size() - kMostNames) : "");
}

void warnOfLeftOut(const std::vector<fs::path>& links, Output& output) {
  if (!links.empty())
    output.warn("left out {}: a link must lead to a file or a folder in the source",
                listed({links.begin(), links.end()}));
}

void refuseSwollenXml(const Source& source) {
  constexpr std::uintmax_t kXmlInAnyZip = 16 * kMiB;
  constexpr std::uintmax_t kXmlPerPackedByte = 200;
  if (!source.isZip) return;
  std::uintmax_t bytes = 0;
  for (const fs::path& file : source.files) bytes += lowerExtension(file) == ".xml" ? fs::file_size(file) : 0;
  if (bytes > kXmlInAnyZip && bytes - kXmlInAnyZip > kXmlPerPackedByte * fs::file_size(source.named)) {
    throw OperatorError(
        "{}: unpacks to over {} times its size; if you trust it, unpack it and import the XML", source.named,
        kXmlPerPackedByte);
  }
}

}  // namespace judge::importers
