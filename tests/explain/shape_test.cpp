#include "explain/shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/secret_inputs.hpp"
#include "support/support.hpp"

namespace judge::explain {
namespace {

using Inputs = std::vector<std::string>;
using Row = std::vector<long>;

std::set<std::string> drawnFrom(const Inputs& tests, Reach reach, const std::set<std::string>& words = {}) {
  const Shape shape(tests, words);
  std::set<std::string> inputs;
  for (std::size_t index = 0; index < 4; ++index) {
    for (const std::string& input : shape.batch(index, 0, reach)) inputs.insert(input);
  }
  return inputs;
}

std::vector<Row> rowsIn(const std::string& input) {
  std::vector<Row> rows;
  for (const std::string& line : splitLines(input)) {
    std::istringstream stream(replaced(line, ",", " "));
    rows.emplace_back(std::istream_iterator<long>(stream), std::istream_iterator<long>());
  }
  return rows;
}

std::function<bool(const std::string&)> matching(const std::string& expression) {
  return [pattern = Pattern(R"(\A(?:)" + expression + R"()\z)")](const std::string& input) {
    return pattern.find(input).has_value();
  };
}

std::function<bool(const std::string&)> withRows(
    const std::function<bool(const std::vector<Row>&)>& isLegal) {
  return [=](const std::string& input) { return isLegal(rowsIn(input)); };
}

struct Statement {
  const char* name;
  Inputs tests;
  std::function<bool(const std::string&)> allows;
  std::set<std::string> words = {};
};

void PrintTo(const Statement& statement, std::ostream* out) {
  *out << statement.name;
}

const std::vector<Statement> kStatements{
    {"CountOnItsOwnLine", {"3\n5 1 9\n", "1\n40\n", "5\n7 2 7 30 4\n"}, withRows([](const auto& rows) {
       return rows.size() == 2 && rows[0] == Row{std::ssize(rows[1])} && std::ranges::min(rows[1]) >= 1 &&
              std::ranges::max(rows[1]) <= 40;
     })},
    {"CountWithASlipInOneTest",
     {"2\n5 1\n", "1\n4\n", "4\n7 2 7 3\n", "3\n1 9 4\n", "3\n8 1 2 6\n"},
     withRows([](const auto& rows) { return rows.at(0) == Row{std::ssize(rows.at(1))}; })},
    {"LinesBrokenAnywhere",
     {"1\n4\n", "2 5 1\n", "4\n7 2\n7 3\n", "3\n1\n9\n4\n"},
     withRows([](const auto& rows) { return rows.at(0).at(0) + 1 == std::ssize(rows[0]); })},
    {"Commas",
     {"2\n5,1\n", "4\n7,2,7,3\n", "3\n1,9,4\n"},
     matching(R"(2\n\d,\d\n|3\n\d(,\d){2}\n|4\n\d(,\d){3}\n)")},
    {"Matrix", {"2 3\n1 5 2\n4 0 9\n", "1 2\n7 3\n", "3 1\n4\n8\n2\n"}, withRows([](const auto& rows) {
       return std::ssize(rows) == rows[0][0] + 1 &&
              std::all_of(rows.begin() + 1, rows.end(),
                          [&](const Row& row) { return std::ssize(row) == rows[0][1]; });
     })},
    {"EdgesBetweenItsVertices",
     {"3 2\n1 2\n3 2\n", "9 4\n1 9\n8 2\n4 5\n7 3\n", "5 3\n5 1\n2 4\n3 5\n"},
     withRows([](const auto& rows) {
       return std::ssize(rows) == rows[0][1] + 1 &&
              std::all_of(rows.begin() + 1, rows.end(), [&](const Row& edge) {
                return edge.size() == 2 && edge[0] != edge[1] && std::ranges::max(edge) <= rows[0][0];
              });
     })},
    {"SeveralCases",
     {"1\n2\n5 6\n", "2\n3\n9 1 4\n1\n8\n", "3\n1\n2\n4\n3 8 3 1\n2\n7 5\n"},
     withRows([](const auto& rows) {
       for (std::size_t at = 1; at < rows.size(); at += 2) {
         if (rows[at] != Row{std::ssize(rows.at(at + 1))}) return false;
       }
       return std::ssize(rows) == 2 * rows[0][0] + 1;
     })},
    {"SortedListAndQuery",
     {"3\n1 4 9\n4\n", "5\n2 3 10 20 31\n1\n", "2\n7 15\n40\n"},
     withRows([](const auto& rows) {
       return rows.size() == 3 && std::ranges::is_sorted(rows[1]) && rows[0][0] == std::ssize(rows[1]);
     })},
    {"EndMarkerInALine", {"5 -3 9 0\n", "-8 0\n", "4 4 2 -6 7 0\n"}, matching(R"((-?[1-9] )+0\n)")},
    {"EndMarkerOnItsOwnLine",
     {"3 4\n0 0\n", "1 9\n8 2\n5 5\n0 0\n", "7 1\n2 6\n0 0\n"},
     matching(R"(([1-9] [1-9]\n)+0 0\n)")},
    {"PairsUntilTheEnd", {"1 2\n", "8 3 9 4\n", "5 5 7 1 2 6\n"}, matching(R"(\d \d( \d \d)*\n)")},
    {"NoZeroDivisor", {"7 -4\n", "-9 3\n", "2 5\n"}, matching(R"(-?\d -?[1-5]\n)")},
    {"Decimals", {"1.50", "20.25", "3.00"}, matching(R"([1-9]\d?\.\d\d)")},
    {"Dates",
     {"31/01/1999\n", "05/12/2024\n", "17/06/1970\n"},
     matching(R"((0[5-9]|[12]\d|3[01])/(0[1-9]|1[012])/(19[7-9]\d|20[012]\d)\n)")},
    {"Bits", {"1011\n", "110\n", "1000001\n"}, matching(R"(1[01]{2,6}\n)")},
    {"Alphabet", {"GATTACA\n", "CC\n", "TTGAC\n"}, matching(R"([ACGT]{2,7}\n)")},
    {"Chinese", {"你好世界\n", "界面\n", "世上好\n"}, matching("[你好世界面上]{2,4}\n")},
    {"StatedLength",
     {"4\nabca\n", "2\nzz\n", "6\nqwerty\n"},
     [](const std::string& input) { return rowsIn(input)[0][0] == std::ssize(splitLines(input).at(1)); }},
    {"Commands",
     {"2\npush 5\npop\n", "3\npush 12\npush 7\ntop\n", "1\npush 30\n"},
     matching(R"(\d\n((push \d+|pop|top)\n)+)"),
     {"push", "pop", "top"}},
    {"Expression", {"1 + 2\n", "9 * 4 - 30\n", "12 - 5 + 8 * 3\n"}, matching(R"(\d+( [-+*] \d+)+\n)")},
    {"Maze",
     {"2 3\nS.#\n..G\n", "3 4\n#G..\n.##.\n..S#\n", "4 2\n.S\n#.\n..\nG#\n"},
     [](const std::string& input) {
       const Row size = rowsIn(input)[0];
       return matching(fmt::format(R"(.*\n([.#SG]{{{}}}\n){{{}}})", size[1], size[0]))(input) &&
              std::ranges::count(input, 'S') == 1 && std::ranges::count(input, 'G') == 1;
     }}};

class Shapes : public testing::TestWithParam<Statement> {};

TEST_P(Shapes, GiveManyInputsAndOnlyLegalOnes) {
  const Statement& statement = GetParam();
  const std::set<std::string> inputs = drawnFrom(statement.tests, Reach::Strict, statement.words);
  EXPECT_GE(inputs.size(), 15U);
  for (const std::string& input : inputs) EXPECT_TRUE(statement.allows(input)) << input;
  EXPECT_TRUE(Shape(statement.tests, statement.words).fits(statement.tests[1], Reach::Strict));
}

INSTANTIATE_TEST_SUITE_P(Explain, Shapes, testing::ValuesIn(kStatements), testing::PrintToStringParamName());

TEST(Shape, DropsOnlyRulesThatMayBeChance) {
  const Shape few({"1 5\n", "4 9\n"});
  EXPECT_FALSE(few.fits("4 5 6\n", Reach::Beyond));
  EXPECT_FALSE(Shape({"1 2\n", "8 9\n"}).fits("5 5\n", Reach::Strict));
  EXPECT_TRUE(Shape({"1 2\n", "8 9\n"}).fits("5 5\n", Reach::Loose));
  EXPECT_FALSE(few.fits("4 12\n", Reach::Loose));
  EXPECT_TRUE(few.fits("4 12\n", Reach::Beyond));
  EXPECT_FALSE(few.fits("0 5\n", Reach::Beyond));
  const Shape sorted({"9\n1 2 3 4 5 6 7 8 9\n", "6\n2 3 5 6 8 9\n", "2\n1 7\n"});
  EXPECT_TRUE(sorted.fits("2\n3 4\n", Reach::Loose));
  EXPECT_FALSE(sorted.fits("2\n4 3\n", Reach::Loose));
}

TEST(Shape, IsUnknownIfACountFollowsARuleThatItLacks) {
  const auto powers = [](int exponent) {
    std::string input = std::to_string(exponent) + "\n";
    for (int at = 0; at < 3 << exponent; ++at) input += std::to_string(at * 7 % 10) + " ";
    return input;
  };
  EXPECT_FALSE(Shape({powers(1), powers(2), powers(3), powers(4)}).isKnown());
  EXPECT_FALSE(Shape({"", "\n"}).isKnown());
  EXPECT_FALSE(Shape({"a\x01\n", "b\n"}).isKnown());
}

TEST(Shape, TakesAnyTextAndDrawsOnlyWhatFits) {
  std::mt19937 random(7);
  const Inputs pieces{"0",
                      "1",
                      "2",
                      "-3",
                      "10",
                      "007",
                      "1.5",
                      "999999999999999999",
                      "-0.00000000000000001",
                      " ",
                      " ",
                      " ",
                      "\n",
                      "\n",
                      ",",
                      "\t",
                      "a",
                      "Bc",
                      "é",
                      "(",
                      "\""};
  std::size_t drawn = 0;
  for (int round = 0; round < 60; ++round) {
    Inputs tests(1 + random() % 4);
    for (std::string& test : tests) {
      for (std::size_t left = random() % 10; left > 0; --left) test += pieces[random() % pieces.size()];
    }
    const Shape shape(tests);
    const Inputs batch = shape.batch(round, 1, Reach::Beyond);
    EXPECT_EQ(batch, Shape(tests).batch(round, 1, Reach::Beyond));
    for (const std::string& input : batch)
      EXPECT_TRUE(shape.fits(input, Reach::Beyond) && printable(input) == input) << input;
    drawn += batch.size();
  }
  EXPECT_GT(drawn, 100U);
}

TEST(SecretParts, AreThoseThatChanceWouldNotMake) {
  const auto test = [](const std::string& input, bool secret) {
    return grading::TestData{{.secret = secret}, job::Blob(input)};
  };
  const SecretParts parts({test("push 48151623\nopen sesame\n", true), test("3 1 4 1 5\n", true),
                           test("1000\n", true), test("////----****\n", true), test("sesame\n", false)},
                          {"push"});
  for (const char* input : {"9 151623\n", "7 3 1 4 1 5 9\n", "23 open\n", "a //----** b\n"})
    EXPECT_TRUE(parts.showIn(input)) << input;
  for (const char* input : {"push 4\npush 8\n", "sesame\n", "3 1\n", "1000 1000\n"})
    EXPECT_FALSE(parts.showIn(input)) << input;
}

TEST(Shape, NeverDrawsTheLargeEndOfARangeOrAWordOfATest) {
  for (const std::string& input :
       drawnFrom({"7 walrus\n", "1777000777 penguin\n", "52 walrus\n"}, Reach::Strict))
    EXPECT_THAT(input, Not(testing::ContainsRegex("1777000777|walrus|penguin")));
}

}  // namespace
}  // namespace judge::explain
