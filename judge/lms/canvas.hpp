#pragma once

#include "lms/site.hpp"

namespace judge::lms {

std::unique_ptr<Site> openCanvas(const SiteAddress& address, HttpClient& client);

/// The name of whoever the client's token belongs to. A token that will not do is an OperatorError.
std::string canvasUserOf(const std::string& root, HttpClient& client);

}  // namespace judge::lms
