#pragma once

#include "intake/authors.hpp"

namespace judge::intake {

/// `<name>_[LATE_]<user id>_<file id>_<file>`. No authors if the numbers cannot be Canvas's.
Layout canvasLayout(const std::vector<Entry>& entries);

/// `<title>_<user>_attempt_<time>_<file>`, with a receipt for each attempt.
Layout blackboardLayout(const std::vector<Entry>& entries, const ProblemIndex& problems);

/// The author of one entry. `fileName` is the student's own name for it, or empty if it is their folder.
Author siteAuthor(std::string_view site, const std::string& name, const std::string& id, Entry entry,
                  const std::string& fileName);

}  // namespace judge::intake
