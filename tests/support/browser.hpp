#pragma once

#include "support/support.hpp"

namespace judge {

/// Runs a browser on a page that uses other pages, and gives the lines that it wrote beginning with "saw ".
std::string seenInBrowser(std::vector<std::string> args, const fs::path& page, const fs::path& profile);
std::string seenInChromium(const fs::path& page);

}  // namespace judge
