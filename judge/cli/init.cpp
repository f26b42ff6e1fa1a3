#include "base/error.hpp"
#include "cli/flags.hpp"

namespace judge::cli {
namespace {

/// Found from the program, so that an installation can move. The build folder has the same layout.
fs::path sampleCourse() {
  fs::path course = fs::canonical("/proc/self/exe").parent_path().parent_path() / "share/judge/course";
  if (!fs::is_directory(course)) {
    throw OperatorError("{}: the sample course is not there; `cmake --install` puts it beside the judge",
                        course.string());
  }
  return course;
}

/// The copies are the user's own: they take no permissions from the installation.
void copyContent(const fs::path& from, const fs::path& to) {
  for (const auto& entry : fs::recursive_directory_iterator(from)) {
    if (entry.is_regular_file()) writeFile(to / entry.path().lexically_relative(from), readFile(entry));
  }
}

int initCourse(const fs::path& folder) {
  const std::vector<fs::path> parts = listFolder(sampleCourse());
  for (const fs::path& part : parts) {
    std::error_code reportedByCopy;
    if (fs::exists(fs::symlink_status(folder / part.filename(), reportedByCopy))) {
      throw OperatorError("{}: exists already; name another folder", (folder / part.filename()).string());
    }
  }
  try {
    for (const fs::path& part : parts) copyContent(part, folder / part.filename());
  } catch (const std::exception& error) {
    for (const fs::path& part : parts) removeTree(folder / part.filename());
    throw OperatorError("{}", error.what());
  }
  fmt::print("Copied the sample problems and class to {}. Run `judge grade` there.\n", folder.string());
  return kDone;
}

Subcommand::Action defineInit(CLI::App& command) {
  const auto folder = std::make_shared<fs::path>();
  addPathOption(command, "DIR", *folder, "Where the course goes")->type_name("DIR")->required();
  return [folder] { return initCourse(*folder); };
}

const Subcommand kInitCommand{"init", "Start a course from the three sample problems and their class",
                              "judge init my-course", defineInit};

}  // namespace
}  // namespace judge::cli
