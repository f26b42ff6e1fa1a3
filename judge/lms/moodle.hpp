#pragma once

#include "lms/site.hpp"

namespace judge::lms {

std::unique_ptr<Site> openMoodle(const SiteAddress& address, HttpClient& client);

/// Whether a Moodle answers at `root`. It needs no token.
bool isMoodle(const std::string& root, HttpClient& client);

/// The token that Moodle's own app would get for this login. A refusal is an OperatorError that says why.
std::string moodleTokenFor(const std::string& root, const std::string& user, const std::string& password,
                           HttpClient& client);

/// The name of whoever the client's token belongs to. A token that will not do is an OperatorError.
std::string moodleUserOf(const std::string& root, HttpClient& client);

}  // namespace judge::lms
