#include "build/family.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace judge::build {
namespace {

/// For another language of the JVM, such as Kotlin, we know only the file that starts. Its classes name it.
std::string classMadeFrom(const std::string& entryPoint, const SourceFiles& files, const job::Blobs& built) {
  if (!hasFile(files, entryPoint)) return entryPoint;
  for (const auto& [name, blob] : built) {
    const std::string bytes = name.ends_with(".class") ? blob.text() : "";
    if (bytes.find(fs::path(entryPoint).filename()) != bytes.npos &&
        bytes.find("([Ljava/lang/String;)V") != bytes.npos)
      return replaced(stemOf(name), "/", ".");
  }
  return entryPoint;
}

}  // namespace

const Family kGnuFamily{.name = "gnu",
                        .isNative = true,
                        .warningFlag = "-Wall",
                        .helperPrograms = {"ld", "as"},
                        .libraryPatterns = {"/usr/include/*", "/usr/include/*-linux-*/*"},
                        .startMs = 2};
const Family kPythonFamily{.name = "python",
                           .bindsNamesLate = true,
                           .libraryPatterns = {"/usr/lib*/python3*/*-packages/*"},
                           .buildSeconds = 0.05};
const Family kJavaFamily{
    .name = "java", .warningFlag = "-Xlint:all,-serial", .startMs = 100, .mainOf = classMadeFrom};
const Family kOtherFamily{.name = "other", .wantsStartLast = true};

}  // namespace judge::build
