#include "grading/compare.hpp"

#include <random>

#include "base/error.hpp"
#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::grading {
namespace {

std::string compared(const std::string& output, const std::string& answer, const std::string& flags = "") {
  return firstDifference(job::Blob(output), job::Blob(answer), comparisonRules(splitWords(flags)))
      .value_or(Difference{"same"})
      .message;
}

TEST(Comparison, NamesTheFirstDifference) {
  EXPECT_EQ(compared("26\n", "22\n"), "line 1: expected 22, got 26");
  EXPECT_EQ(compared("1\n\n2 4\n", "1 2 3"), "line 3: expected 3, got 4");
  EXPECT_EQ(compared("", "7\n"), "line 1: expected 7, got the end of the output");
  EXPECT_EQ(compared("7\n8\n", "7\n"), "line 2: expected the end of the output, got 8");
  EXPECT_EQ(compared("1  2\n", "1 2\n", "space_change_sensitive"), "line 1: expected '2', got a space");
  EXPECT_THAT(compared(std::string(9000, 'a') + "b", std::string(9001, 'a')), HasSubstr("at character 9001"));
}

TEST(Comparison, FollowsItsFlags) {
  const std::vector<std::tuple<const char*, const char*, const char*, bool>> cases{
      {" YES \r\n\n", "yes", "", true},
      {"YES", "yes", "case_sensitive", false},
      {"1 2", "1 2\n", "space_change_sensitive", false},
      {"1.0", "1", "", false},
      {"+1.0e0", "1", "float_tolerance 0", true},
      {".5 5.", "0.5 5", "float_tolerance 1e-9", true},
      {"1e-999", "0", "float_tolerance 1e-9", true},
      {"100.5", "100", "float_relative_tolerance 0.01", true},
      {"100.5", "100", "float_absolute_tolerance 0.01", false},
      {"nan", "1.5", "float_tolerance 1e-6", false},
      {"0", "inf", "float_tolerance 1e-6", false},
      {"inf", "inf", "float_tolerance 1e-6", true},
      {"1e999", "1.5", "float_tolerance 1e-6", false},
      {"0x10", "16", "float_tolerance 1e-6", false},
      {"1.5x", "1.5", "float_tolerance 1e-6", false}};
  for (const auto& [output, answer, flags, isAccepted] : cases) {
    EXPECT_EQ(compared(output, answer, flags) == "same", isAccepted) << output << " for " << answer;
  }
  EXPECT_NE(compared(std::string("3\0", 2), "3"), "same");
  for (const char* flags : {"float_tolerance", "float_tolerance x", "float_tolerance -1", "case_sensitiv",
                            "float_tolerance 1 float_absolute_tolerance 1"}) {
    EXPECT_THROW(comparisonRules(splitWords(flags)), JudgeError) << flags;
  }
}

TEST(Comparison, AgreesWithSplittingIntoWordsOnRandomTexts) {
  std::mt19937 random(2026);
  for (int round = 0; round < 5000; ++round) {
    std::string answer(random() % 12, ' ');
    for (char& byte : answer) byte = "ab \n"[random() % 4];
    std::string output = answer;
    output.replace(random() % (output.size() + 1), random() % 2, random() % 2, "ab \n"[random() % 4]);
    ASSERT_EQ(compared(output, answer) == "same", splitWords(output) == splitWords(answer))
        << output << '|' << answer;
    ASSERT_EQ(compared(output, answer, "space_change_sensitive") == "same", output == answer);
  }
}

TEST(Comparison, ByLinesTakesEveryByteOfABinaryAnswer) {
  const auto differs = [](const std::string& output, const std::string& answer) {
    return firstDifference(job::Blob(output), job::Blob(answer), {.caseSensitive = true, .byLines = true})
        .has_value();
  };
  const std::string count("\2\0\0\0", 4);
  EXPECT_FALSE(differs(count + " \n", count + " \n"));
  EXPECT_TRUE(differs(count, count + "\n"));
  EXPECT_TRUE(differs(count + "\n" + count, count + " \n" + count));
  EXPECT_FALSE(differs("2\n2", "2 \n2\n"));
}

TEST(Comparison, ByLinesAgreesWithTrimmingEachLineOnRandomTexts) {
  const auto linesOf = [](const std::string& text) {
    std::vector<std::string> lines = splitLines(text);
    for (std::string& line : lines) line.erase(line.find_last_not_of(" \t") + 1);
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
  };
  std::mt19937 random(2026);
  for (int round = 0; round < 20'000; ++round) {
    std::string answer(random() % 10, ' ');
    for (char& byte : answer) byte = "a\t \n"[random() % 4];
    std::string output = answer;
    for (int edit = 0; edit <= round % 2; ++edit) {
      output.replace(random() % (output.size() + 1), random() % 2, random() % 2, "a\t \n"[random() % 4]);
    }
    ASSERT_EQ(compared(output, answer, "compare_lines") == "same", linesOf(output) == linesOf(answer))
        << output << '|' << answer;
  }
  EXPECT_EQ(compared("a \r\nb\r\n\r\n", "a\nb", "compare_lines"), "same");
  EXPECT_EQ(compared("a\nb  c\n", "a\nb c\n", "compare_lines"), "line 2: expected 'c', got a space");
  EXPECT_EQ(compared("a b\n", "a\nb\n", "compare_lines"), "line 1: expected a line break, got a space");
}

TEST(Comparison, ByNumbersPassesOverLabels) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases{
      {"Enter num1: Enter num_2: The sum is 7.", "7", true},
      {"x1=3.50,x2=-4e0", "3.5 -4", true},
      {"Wait...5cm", "5", true},
      {"---5--- (.5) -0.0", "5 0.5 0", true},
      {"2026-03-01", "2026 3 1", true},
      {"和为5", "5", true},
      {"1200", "1.2e3", true},
      {"3x4", "3x5", false},
      {"Result:-5", "5", false},
      {"Result-5", "5", false},
      {"1 2", "2 1", false},
      {"1 2", "12", false},
      {"10", "1", false},
      {"", "0", false},
      {"nan", "0", false},
      {"7 0", "7", false},
      {"9007199254740993", "9007199254740992", false}};
  for (const auto& [output, answer, isAccepted] : cases) {
    EXPECT_EQ(compared(output, answer, "compare_numbers") == "same", isAccepted)
        << output << " for " << answer;
  }
  EXPECT_EQ(compared("pi=3.1416;", "3.14159", "compare_numbers float_tolerance 1e-4"), "same");
  EXPECT_EQ(compared("Sum:\nit is 8.\n", "7", "compare_numbers"), "line 2: expected 7, got 8");
}

TEST(Comparison, SaysWhereBothTextsDiffer) {
  const auto offsets = [](const char* output, const char* answer, const char* flags) {
    const auto difference =
        firstDifference(job::Blob(output), job::Blob(answer), comparisonRules(splitWords(flags))).value();
    return fmt::format("{} {}", difference.outputOffset, difference.answerOffset);
  };
  EXPECT_EQ(offsets("a b  xy", "a b xz", ""), "5 4");
  EXPECT_EQ(offsets("a \n", "a b", ""), "3 2");
  EXPECT_EQ(offsets("a \n  b", "a\n b", "compare_lines"), "4 3");
  EXPECT_EQ(offsets("1, n=-2", "1 2", "compare_numbers"), "5 2");
}

TEST(Comparison, StreamsFiles) {
  const TempFolder folder;
  std::string lines;
  for (int line = 0; line < 50'000; ++line) lines += "12345\n";
  writeTree(folder.path(), {{"output", replaced(lines, "\n", " \n") + "1"}, {"answer", lines + "2"}});
  const job::Blob output = job::Blob::ofFile(folder.path() / "output");
  EXPECT_THAT(output.bytesInMemory(), IsEmpty());
  EXPECT_EQ(firstDifference(output, job::Blob::ofFile(folder.path() / "answer"), {}).value().message,
            "line 50001: expected 2, got 1");
}

TEST(Comparison, AgreesWithThePublicCasesOfTheKattisValidator) {
  const char* folder = std::getenv("JUDGE_VALIDATOR_CASES");
  if (folder == nullptr)
    GTEST_SKIP() << "JUDGE_VALIDATOR_CASES does not name problemtools' default_validator_tests";
  int count = 0;
  for (const fs::path& one : listFolder(folder)) {
    if (!fs::is_directory(one)) continue;
    const std::string flags = fs::exists(one / "args.txt") ? readFile(one / "args.txt") : "";
    const bool isAccepted =
        compared(readFile(one / "user.out"), readFile(one / "judge.ans"), flags) == "same";
    EXPECT_EQ(isAccepted ? "42" : "43", trimmed(readFile(one / "expected_exit_code.txt"))) << one;
    ++count;
  }
  EXPECT_GE(count, 24);
}

}  // namespace
}  // namespace judge::grading
