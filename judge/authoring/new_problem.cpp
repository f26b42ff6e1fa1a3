#include "authoring/new_problem.hpp"

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::authoring {

std::string randomUuid() {
  return to_string(boost::uuids::random_generator()());
}

void writeNewProblem(const fs::path& folder) {
  if (fs::exists(fs::symlink_status(folder)) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw OperatorError("{}: exists already; name a new or an empty folder", folder.string());
  }
  constexpr std::string_view kPrefix = "new_problem/";
  for (const auto& [name, text] : dataFiles()) {
    if (!name.starts_with(kPrefix)) continue;
    writeFile(folder / name.substr(kPrefix.size()), replaced(std::string(text), "\"@UUID@\"", randomUuid()));
  }
}

}  // namespace judge::authoring
