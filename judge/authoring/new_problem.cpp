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

void writeNewProblem(const fs::path& folder, const std::string& kind, const std::string& language) {
  requireNewOrEmptyFolder(folder);
  std::vector<std::string> prefixes{"new_problem/"};
  if (!kind.empty())
    prefixes = {fmt::format("new_lab/{}/all/", kind), fmt::format("new_lab/{}/{}/", kind, language)};
  for (const auto& [name, text] : dataFiles()) {
    for (const std::string& prefix : prefixes) {
      if (!name.starts_with(prefix)) continue;
      writeFile(
          folder / name.substr(prefix.size()),
          replaced(replaced(std::string(text), "\"@UUID@\"", randomUuid()), "\"@LANGUAGE@\"", language));
    }
  }
}

}  // namespace judge::authoring
