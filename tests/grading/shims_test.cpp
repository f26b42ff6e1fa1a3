#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

/// A course with a language whose only interpreter lies where a version manager keeps it.
class Shims : public testing::Test {
 protected:
  void SetUp() override {
    course_.write(
        {{"judge.yaml",
          "languages: {toy: {name: Toy, fallback: true, extensions: [.toy], compiler: toy, probe: 'true',\n"
          "                  run: ['{compiler}', '{folder}/{main}'], install: get toy}}"},
         {"problems/sum/1.in", "1 2\n"},
         {"problems/sum/1.out", "3\n"},
         {"sum.toy", "read a b; echo $((a + b))\n"}});
    fs::create_directories(real().parent_path());
    fs::copy_file("/bin/bash", real());
  }

  fs::path real() const { return tools_.path() / "versions/1/bin/toy"; }
  fs::path shim() const { return tools_.path() / "shims/toy"; }

  static void writeScript(const fs::path& file, const std::string& text) {
    writeFile(file, "#!/bin/sh\n" + text);
    fs::permissions(file, fs::perms::owner_all);
  }

  /// It answers `which` only outside the course, where no student's file can choose a version.
  void writeManager(const fs::path& file, const std::string& root) const {
    writeScript(file,
                fmt::format("[ \"$1 $2 $PWD\" = 'which toy /' ] && echo \"{}/versions/1/bin/toy\"\n", root));
  }

  /// What `doctor` says of the language, and what a right program gets.
  std::string findings() const {
    CommandOptions options = course_.options();
    options.environment["PATH"] = shim().parent_path();
    const std::string doctor = runCommand({judgeProgram(), "doctor"}, options).out;
    const std::string verdict = runCommand({judgeProgram(), "run", "sum", "sum.toy", "--json"}, options).out;
    const std::vector<std::string> words = splitWords(doctor.substr(doctor.find("  Toy ")));
    return fmt::format("{} {}{}", words.at(1), jsonAt(verdict, "/verdict"),
                       contains(doctor, "at " + real().string()) ? " behind the shim" : "");
  }

  Course course_;
  TempFolder tools_;
};

TEST_F(Shims, AScriptLeadsToTheProgramThatItsManagerNames) {
  const fs::path manager = tools_.path() / "libexec/toyenv";
  writeManager(manager, "$TOYENV_ROOT");
  writeScript(shim(), fmt::format("export TOYENV_ROOT=\"{}\"\nexec \"{}\" exec toy \"$@\"\n", tools_.path(),
                                  manager));
  EXPECT_EQ(findings(), "ok AC behind the shim");
  fs::remove(real());
  EXPECT_EQ(findings(), "missing JE");
}

TEST_F(Shims, SoDoesALinkToTheManagerOrACopyOfIt) {
  const fs::path manager = shim().parent_path() / "rustup";
  writeManager(manager, tools_.path());
  fs::create_symlink("rustup", shim());
  EXPECT_EQ(findings(), "ok AC behind the shim");
  fs::remove(shim());
  fs::copy_file(manager, shim());
  EXPECT_EQ(findings(), "ok AC behind the shim");
}

TEST_F(Shims, ALinkToTheCurrentVersionNeedsNoManager) {
  fs::create_directory_symlink(real().parent_path(), shim().parent_path());
  EXPECT_EQ(findings(), "ok AC");
}

}  // namespace
}  // namespace judge::grading
