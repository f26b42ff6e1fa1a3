#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/packing.hpp"
#include "support/support.hpp"

namespace judge::importers {

/// A folder `source` that becomes the problem `lab`.
class ImportedLab : public Course {
 public:
  using Files = std::map<std::string, std::string>;

  explicit ImportedLab(const Files& source = {}) { writeTree(path() / "source", source); }

  CommandResult import(const std::string& source = "source") const {
    removeTree(path() / "lab");
    return judge({"import", source, "--out", "lab"});
  }

  /// The score, and then each test's verdict: "3 AC WA".
  std::string grade(const Files& work) const {
    removeTree(path() / "work");
    writeTree(path() / "work", work);
    const CommandResult result = judge({"run", "./lab", "work", "--json", "--all"});
    const auto verdict = nlohmann::json::parse(result.out, nullptr, false);
    if (!verdict.is_object() || !verdict["score"].is_number()) return result.out + result.err;
    std::string summary = fmt::format("{:g}", verdict["score"].get<double>());
    for (const auto& test : verdict["tests"]) summary += " " + test["verdict"].get<std::string>();
    return summary;
  }
};

}  // namespace judge::importers
