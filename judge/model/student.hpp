#pragma once

#include <string>

namespace judge::inline model {

struct Student {
  std::string key;   ///< Unique in the class whatever the letter case, printable, and safe as a file name.
  std::string name;  ///< As the course site or the roster gives it.
  std::string id;    ///< The course site's, or empty.

  bool operator==(const Student&) const = default;
};

}  // namespace judge::inline model
