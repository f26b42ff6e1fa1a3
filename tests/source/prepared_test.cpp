#include "source/prepared.hpp"

#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::source {
namespace {

std::string startsOf(const SourceFiles& files, EntryPointHints hints = {}) {
  hints.extensions = {".py", ".java"};
  return joined(prepare(files, hints).entryPoints, " ");
}

std::string withMain(const std::string& heading, const std::string& body = "") {
  return heading + " { public static void main(String[] args) { " + body + " } }\n";
}

TEST(Prepare, StartsInTheFileThatUsesTheOthers) {
  EXPECT_EQ(
      startsOf({{"Main.java", withMain("public class Main")}, {"b.java", withMain("class B", "Main.f();")}}),
      "B");
  EXPECT_EQ(
      startsOf({{"a.py", "from lib import (\n main,\n)"}, {"lib/main.py", ""}, {"lib/__init__.py", ""}}),
      "a.py");
  EXPECT_EQ(startsOf({{"a.py", "'''\nimport b\n'''"}, {"b.py", "if True: import a"}}), "b.py");
}

TEST(Prepare, FallsBackOnNamesAndNeverGuesses) {
  EXPECT_EQ(startsOf({{"a.py", ""}, {"main.py", ""}, {"__main__.py", ""}}), "__main__.py");
  EXPECT_EQ(startsOf({{"a.py", ""}, {"Sum.py", ""}}, {.likelyName = "sum"}), "Sum.py");
  EXPECT_EQ(startsOf({{"a.py", ""}, {"__init__.py", "x = 1"}}), "a.py");
  EXPECT_EQ(startsOf({{"a.py", ""}, {"b.py", ""}}), "a.py b.py");
  EXPECT_EQ(startsOf({{"a.py", ""}, {"b.py", ""}}, {.entryPoint = "b.py"}), "b.py");
}

TEST(Prepare, OnlyAProvidedDriverOverrulesIntake) {
  const SourceFiles files{{"main.py", "import work"}, {"work.py", "import main"}};
  EXPECT_EQ(startsOf(files, {.start = "work.py"}), "work.py");
  EXPECT_EQ(startsOf(files, {.start = "work.py", .provided = {{"unused.py", ""}}}), "work.py");
  EXPECT_EQ(startsOf(files, {.start = "work.py", .provided = {{"driver.py", "import work"}}}), "driver.py");
}

TEST(Prepare, FindsJavasClass) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"package a.b; // class Decoy {\n" + withMain("@A({1}) public final class Work"), "a.b.Work"},
      {withMain("public class Work") + withMain("class Main"), "Work"},
      {withMain("public class Work") + withMain("class Runner", "new Work();"), "Runner"},
      {withMain("class Trial") + withMain("class Main"), "Main"},
      {"class Outer { Object c = Outer.class; " + withMain("static class Inner") + "}", "Outer$Inner"},
      {"class A { void f() { " + withMain("class Local") + "} }", ""},
      {"class Main { void main() {} } class B { static void main(final String... a) {} }", "B"},
      {"class A { static void main(String a) {} }", ""},
      {"public record P(int x) {}\nvoid main() {}", "Main"}};
  for (const auto& [source, entryPoint] : cases)
    EXPECT_EQ(startsOf({{"sum-2.java", source}}, {.start = "sum-2.java"}), entryPoint) << source;
}

TEST(Prepare, NamesAJavaFileAfterItsPublicClass) {
  const Prepared prepared =
      prepare({{"src/sum.JAVA", "class A { public class B {} } public enum Work {}"}}, {{".java"}});
  EXPECT_EQ(prepared.files.at(0).name, "src/Work.java");
  EXPECT_EQ(prepared.submittedNames.at("src/Work.java"), "src/sum.JAVA");
}

}  // namespace
}  // namespace judge::source
