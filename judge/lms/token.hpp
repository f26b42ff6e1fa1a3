#pragma once

#include "base/files.hpp"

// The teacher's tokens, one for each course site.

namespace judge::lms {

/// Where they are stored. Empty if the user has no home.
fs::path tokenFolder();

/// Takes JUDGE_SITE_TOKEN out of the environment, so that no process that we start gets it or can read it
/// there. Call it before any thread starts.
void takeTokenFromEnvironment();

/// That of the environment, or else the stored one. `root` is the site's address. With neither, or with a
/// file that others can read, this is an OperatorError.
std::string tokenFor(const std::string& root);

/// Empty if there was none.
const std::string& tokenFromEnvironment();

/// An OperatorError, which does not repeat it, if it cannot be a token.
std::string checkedToken(std::string_view text, const std::string& source);

/// Returns the file, which only its owner can read.
fs::path storeToken(const std::string& root, const std::string& token);
/// False if none was stored.
bool forgetToken(const std::string& root);

}  // namespace judge::lms
