#include "similar/scores.hpp"

#include <numeric>

#include "similar/programs.hpp"
#include "support/support.hpp"

namespace judge::similar {
namespace {

/// Programs that have nothing to do with each other, but for what comes `before` each.
Similarity classOf(unsigned count, const std::string& language = "c", const std::string& before = "") {
  Similarity similarity;
  for (unsigned i = 0; i < count; ++i)
    similarity.programs.push_back({.files = {{"a." + language, before + programOf(i, language)}}});
  return similarity;
}

Similarity compared(Similarity similarity, const SourceFiles& starter = {}, std::size_t top = 0,
                    int threads = 2) {
  ThreadPool pool(threads);
  compare(similarity, starter, top, pool);
  return similarity;
}

/// Such as "0:1-12=0:13-24".
std::string passagesOf(const AlikePair& pair) {
  std::vector<std::string> all;
  for (const auto& [a, b] : pair.passages)
    all.push_back(
        fmt::format("{}:{}-{}={}:{}-{}", a.file, a.firstLine, a.lastLine, b.file, b.firstLine, b.lastLine));
  return joined(all, " ");
}

TEST(Scores, SeeThroughDisguisesInEveryLanguage) {
  for (const std::string language : {"c", "java", "py", "go"}) {
    Similarity similarity = classOf(12, language);
    similarity.programs.push_back(
        {.files = {{"b." + language, programOf(3, language, {"other", true, language != "go"})}}});
    similarity = compared(similarity);
    EXPECT_THAT(similarity.clusters, ElementsAre(ElementsAre(3, 12))) << language;
    EXPECT_GT(similarity.pairs.at(0).score, 0.85) << language;
    EXPECT_LT(similarity.pairs.at(1).score, 0.25) << language;
    EXPECT_EQ(similarity.pairs[0].passages.size(), 3) << language << passagesOf(similarity.pairs[0]);
  }
}

TEST(Scores, SeveralFilesAreOneProgramAndNeedNotCompile) {
  Similarity similarity = classOf(8);
  similarity.programs.push_back(
      {.files = {{"x.h", "}} ) \"\n" + functionOf(2)}, {"y.c", functionOf(0) + functionOf(1) + "/* ("}}});
  const AlikePair pair = compared(similarity).pairs.at(0);
  EXPECT_GT(pair.score, 0.9);
  EXPECT_EQ(passagesOf(pair), "0:1-24=1:1-24 0:25-36=0:2-13");
}

TEST(Scores, StarterCodeCountsForNothing) {
  const std::string starter = programOf(100) + programOf(101);
  Similarity similarity = classOf(8);
  for (const int user : {0, 1}) similarity.programs[user].files.push_back({"given.c", starter});
  EXPECT_THAT(compared(similarity).clusters, ElementsAre(ElementsAre(0, 1)));
  similarity = compared(similarity, {{"starter.c", starter}});
  EXPECT_LT(similarity.pairs.at(0).score, 0.25);
  for (const AlikePair& pair : similarity.pairs) EXPECT_THAT(passagesOf(pair), Not(HasSubstr("1:")));
}

TEST(Scores, WhatMostOfTheClassWritesCountsForNothing) {
  Similarity similarity = classOf(20);
  for (int i = 0; i < 14; ++i)
    similarity.programs[i].files[0].text.insert(0, programOf(100) + programOf(101));
  similarity.programs[1] = similarity.programs[0];
  similarity = compared(similarity);
  EXPECT_THAT(similarity.clusters, ElementsAre(ElementsAre(0, 1)));
  EXPECT_EQ(passagesOf(similarity.pairs.at(0)), "0:74-108=0:74-108");
  EXPECT_LT(similarity.pairs.at(1).score, 0.25);
}

TEST(Scores, ASmallExerciseAccusesNobody) {
  for (const std::string& given : {std::string(), programOf(100)}) {
    Similarity similarity;
    for (int i = 0; i < 30; ++i)
      similarity.programs.push_back(
          {.files = {{"a.c", given + sumProgram(i < 28 ? "a + b" : "b - -a * 1")}}});
    similarity = compared(similarity);
    EXPECT_TRUE(similarity.isTooSmall);
    EXPECT_THAT(similarity.pairs, IsEmpty());
    EXPECT_THAT(similarity.clusters, IsEmpty());
  }
}

TEST(Scores, ShortProgramsNeverStandOut) {
  Similarity similarity;
  for (const char* sum : {"a - b * (a + 1) / 2", "(a << 1) % b + -a", "a ? b : a * a - 7",
                          "a ? b : a * a - 7", "b", "~a & (b | 3) ^ b"})
    similarity.programs.push_back({.files = {{"a.c", sumProgram(fmt::format("{0} + {0}", sum))}}});
  similarity = compared(similarity);
  EXPECT_TRUE(similarity.isTooSmall);
  EXPECT_EQ(similarity.pairs.at(0).a, 2);
  EXPECT_LT(similarity.pairs.at(0).score, Similarity::kCutoff);
}

TEST(Scores, AClassOfTwoOrOfNone) {
  Similarity two = classOf(1);
  two.programs.push_back(two.programs[0]);
  EXPECT_GT(compared(two).pairs.at(0).score, 0.95);
  EXPECT_THAT(compared(classOf(1)).pairs, IsEmpty());
  EXPECT_FALSE(compared({}).isTooSmall);
}

TEST(Scores, PastProgramsMakeNoPairAmongThemselves) {
  Similarity similarity = classOf(6);
  for (const unsigned seed : {2, 50, 50})
    similarity.programs.push_back({.isPast = true, .files = {{"a.c", programOf(seed)}}});
  similarity = compared(similarity);
  EXPECT_THAT(similarity.clusters, ElementsAre(ElementsAre(2, 6)));
  EXPECT_EQ(std::reduce(similarity.histogram.begin(), similarity.histogram.end()), 6 * 5 / 2 + 6 * 3);
}

TEST(Scores, TheTopIsTheStartOfAllWhateverTheThreads) {
  const Similarity all = compared(classOf(30), {}, 0, 1);
  const Similarity top = compared(classOf(30), {}, 7, 4);
  ASSERT_EQ(top.pairs.size(), 7);
  for (std::size_t i = 0; i < top.pairs.size(); ++i)
    EXPECT_EQ(std::tie(top.pairs[i].a, top.pairs[i].b, top.pairs[i].score),
              std::tie(all.pairs[i].a, all.pairs[i].b, all.pairs[i].score));
  EXPECT_EQ(top.histogram, all.histogram);
}

TEST(Scores, ALargeClusterIsFoundFromASampleOfItsPhrases) {
  Similarity similarity;
  for (unsigned i = 0; i < 640; ++i)
    similarity.programs.push_back(
        {.files = {{"a.c", functionOf(i < 300 ? 0 : i) + (i < 300 ? functionOf(1) : "")}}});
  EXPECT_EQ(compared(similarity, {}, 1).clusters.at(0).size(), 300);
}

TEST(Scores, TooManyPairsAreRefusedAtOnce) {
  Similarity similarity;
  similarity.programs.resize(2500);
  EXPECT_THAT(operatorErrorOf([&] { compared(similarity); }), HasSubstr("give a smaller --top"));
}

}  // namespace
}  // namespace judge::similar
