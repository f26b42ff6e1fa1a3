#pragma once

#include <fmt/core.h>

#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {

// In most labs the student writes add(a, b). The first test is visible. The second is secret, holds the words
// `hidden_words`, and calls add(77, 1). The third calls add(5, 5).

inline const std::string kUnittestFile = R"(import unittest
from add import add

LARGE = [77]  # hidden_words

class AddTest(unittest.TestCase):
    def test_1_small(self):
        self.assertEqual(add(1, 2), 3)

    def test_2_large(self):
        for a in LARGE:
            with self.subTest(a):
                self.assertEqual(add(a, 1), 78)

    @unittest.skip("not yet")
    def test_later(self):
        self.fail()

if __name__ == "__main__":
    unittest.main()
)";

inline const std::string kJUnitFile = R"(import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class AddTest {
  @Test void adds() {
    assertEquals(3, Add.add(1, 2));
  }

  static int[] large() { int hidden_words = 77; return new int[] {hidden_words}; }

  @ParameterizedTest @MethodSource({"large"})
  void addsLarge(int a) { assertEquals(78, Add.add(a, 1)); }
}
)";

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
