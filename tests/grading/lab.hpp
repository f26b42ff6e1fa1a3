#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {

/// The problem `lab`, and work that is graded by it under one kind of isolation.
class OneLab : public testing::TestWithParam<std::string> {
 protected:
  using Files = std::map<std::string, std::string>;

  void SetUp() override {
    if (!hasIsolation(GetParam())) GTEST_SKIP() << "this machine has no " << GetParam();
  }

  void setLab(const Files& files) const {
    fs::remove_all(course / "problems/lab");
    writeTree(course / "problems/lab", files);
  }

  CommandResult run(const Files& work, std::vector<std::string> flags) const {
    fs::remove_all(course / "work");
    writeTree(course / "work", work);
    flags.insert(flags.begin(), {"run", "lab", "work", "--isolation", GetParam()});
    return course.judge(flags);
  }

  /// The verdict, the score and each test's verdict, as in "WA 50: AC WA". The whole is left in `verdict`.
  std::string grade(const Files& work) {
    const CommandResult result = run(work, {"--json"});
    verdict = nlohmann::json::parse(result.out, nullptr, false);
    if (verdict.is_discarded()) return result.err;
    std::string tests;
    for (const nlohmann::json& test : verdict["tests"]) tests += " " + test["verdict"].get<std::string>();
    return fmt::format("{} {}:{}", verdict["verdict"].get<std::string>(), verdict["score"].dump(), tests);
  }

  std::string at(const std::string& pointer) const { return jsonAt(verdict.dump(), pointer); }

  Course course;
  nlohmann::json verdict;
};

inline const auto kIsolations = testing::Values("namespaces", "landlock");

inline std::string nameOfIsolation(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace judge::grading
