#pragma once

#include "base/files.hpp"
#include "session/status.hpp"

// Finds the judge.yaml to obey; the path is empty if there is none. Such a file can run anything and open any
// folder, so one that a student could have written is passed over with a warning.

namespace judge::session {

/// The first beside the class, in the working folder or beside the problems, unless it lies inside the class.
fs::path settingsFileForClass(const fs::path& classPath, const fs::path& problems, Status& status);

/// Any folder near a single source may be its author's, so only a folder that holds the problem too is
/// trusted: whoever can write there could as well change the tests.
fs::path settingsFileForSource(const fs::path& source, const fs::path& problems, const std::string& problem,
                               Status& status);

}  // namespace judge::session
