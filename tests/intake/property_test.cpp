#include <random>
#include <set>

#include "base/text.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

/// At most ten sources, so that none is only counted, under names that pull towards different readings.
Files randomClass(std::mt19937& random) {
  const auto pick = [&](const std::string& choices) {
    const std::vector<std::string> words = splitWords(choices);
    return words[random() % words.size()];
  };
  Files files{{"anchor/sum.c", kFirst}};
  for (int count = 0; count < 9; ++count) {
    std::string path;
    for (auto depth = random() % 4; depth > 0; --depth) {
      path += pick("a A sum max-1 old src 2025001-a 2025001-b 2025002(1) a_7_assignsubmission_file") + "/";
    }
    path += pick(
                "sum Sum-2 max main util test a_11_901_sum t_a_attempt_2025-03-01-09-00-00_max 2025001_a_sum "
                "(1) -") +
            pick(".c .cpp .py .java .h");
    files[path] = pick("main(){} main(){f();} f(){} #include\"util.h\" import\\util ;") + "\n";
    files[path] = replaced(files[path], "\\", " ");
  }
  return files;
}

TEST(AnyClass, HasEachSourceGradedOrListedAndEachMarkOnce) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const TempFolder folder;
    const Files files = randomClass(random);
    writeClass(folder.path(), files);
    const Class found = readClass(folder.path(), rulesFor(round % 2 == 0 ? "sum" : "sum max"));
    std::set<std::string> seen;
    std::set<std::string> marks;
    for (const UnmatchedFile& file : found.unmatched) seen.insert(file.path);
    for (const Submission& submission : found.submissions) {
      marks.insert(lowerAscii(submission.student) + "/" + submission.problem);
      if (!submission.doubt.empty()) continue;
      for (const ProgramFile& file : submission.files)
        seen.insert(file.path.lexically_relative(folder.path()));
    }
    EXPECT_EQ(marks.size(), found.submissions.size()) << findingsIn(found);
    for (const auto& file : files) EXPECT_THAT(seen, Contains(file.first)) << "round " << round;
  }
}

}  // namespace
}  // namespace judge::intake
