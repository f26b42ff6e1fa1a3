#pragma once

#include <fmt/core.h>

#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {

// In most labs the student writes add(a, b). The first test is visible. The second is secret, holds the words
// `hidden_words`, and calls add(77, 1). The third calls add(5, 5).

class UnitTests : public testing::Test {
 protected:
  void writeLab(const std::string& settings, const std::map<std::string, std::string>& files) {
    course_.write({{"problems/sum/grading.yaml", settings}});
    for (const auto& [name, text] : files) course_.write({{"problems/sum/" + name, text}});
  }

  bool lacks(const std::string& framework) {
    static const std::string findings = course_.judge({"doctor", "--no-fast-build"}).out;
    return findings.find(fmt::format("  {:<11} ok", framework)) == std::string::npos;
  }

  std::string field(const std::string& student, const std::string& pointer) const {
    return jsonAt(verdictFile(course_, student), pointer);
  }

  /// Such as "AC RTE AC".
  std::string resultsOf(const std::string& student) const {
    std::vector<std::string> results;
    for (int index = 0; index < std::stoi(field(student, "/total")); ++index)
      results.push_back(field(student, fmt::format("/tests/{}/verdict", index)));
    return joined(results, " ");
  }

  void expectNoSecretFor(const std::string& student) const {
    EXPECT_THAT(field(student, "/compile/message"), Not(HasSubstr("hidden_words"))) << student;
    EXPECT_THAT(field(student, "/tests/0"), Not(HasSubstr("hidden_words"))) << student;
  }

  Course course_;
};

}  // namespace judge::grading
