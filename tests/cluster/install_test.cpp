#include "base/text.hpp"
#include "base/version.hpp"
#include "cluster/classes.hpp"

namespace judge::cluster {
namespace {

/// A folder that any user may work in, unlike a TempFolder.
class Installed : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "judge-install.XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root = name;
    fs::permissions(root, fs::perms::all);
  }
  void TearDown() override { removeTree(root); }

  CommandResult asOrdinaryUser(const std::vector<std::string>& command, const fs::path& folder) const {
    const std::vector<std::string> dropRoot{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
    return runCommand(
        geteuid() == 0 ? dropRoot + command : command,
        {.folder = folder,
         .environment = {{"HOME", root}, {"XDG_CACHE_HOME", root / "cache"}, {"PATH", "/usr/bin:/bin"}}});
  }

  fs::path root;
};

TEST_F(Installed, GradesTheSampleCourseForAnOrdinaryUserAfterAMove) {
  ASSERT_TRUE(ended(runCommand({"cmake", "--install", buildFolder(), "--prefix", root / "first"})));
  fs::rename(root / "first", root / "moved");
  const std::string judge = root / "moved/bin/judge";
  for (const auto& entry : fs::recursive_directory_iterator(root)) EXPECT_FALSE(entry.is_symlink()) << entry;
  for (const char* file : {"man/man1/judge.1", "bash-completion/completions/judge",
                           "zsh/site-functions/_judge", "doc/judge/docs/results.md"}) {
    EXPECT_GT(fs::file_size(root / "moved/share" / file), 1000U) << file;
  }

  ASSERT_TRUE(ended(asOrdinaryUser({judge, "init", "course"}, root)));
  for (const char* part : {"problems", "submissions"}) {
    EXPECT_TRUE(treeOf(root / "course" / part) == treeOf(sourceFolder() / part)) << part;
  }
  writeTree(root, {{"class/correct/mouse.cpp", readFile(root / "course/submissions/correct/mouse.cpp")}});
  const CommandResult graded =
      asOrdinaryUser({judge, "grade", root / "class", "--problems", "problems/mouse", "--fail-under", "100"},
                     root / "course");
  EXPECT_TRUE(ended(graded));
  EXPECT_THAT(graded.out, HasSubstr("1 of 1 submission accepted"));
}

TEST_F(Installed, DebNamesItsLibrariesAndCompilersAndRunsOnceUnpacked) {
#ifdef JUDGE_SANITIZED
  GTEST_SKIP() << "packaging is slow, and nobody packages a sanitized build";
#endif
  for (const char* tool : {"dpkg-shlibdeps", "file"}) {
    if (!isInstalled(tool)) GTEST_SKIP() << tool << " is not installed";
  }
  ASSERT_TRUE(
      ended(runCommand({"cpack", "--config", buildFolder() / "CPackConfig.cmake", "-B", root / "deb"})));
  const fs::path deb = listFolder(root / "deb").back();
  const std::string depends = runCommand({"dpkg-deb", "--field", deb, "Depends"}).out;
  for (const char* package : {"gcc", "g++", "python3", "libseccomp2", "libarchive", "libyaml-cpp"}) {
    EXPECT_THAT(depends, HasSubstr(package));
  }
  ASSERT_TRUE(ended(runCommand({"dpkg-deb", "--extract", deb, root / "unpacked"})));
  const std::string judge = root / "unpacked/usr/bin/judge";
  EXPECT_EQ(asOrdinaryUser({judge, "--version"}, root).out, std::string("judge ") + version() + "\n");
  EXPECT_TRUE(ended(asOrdinaryUser({judge, "init", "course"}, root)));
  EXPECT_TRUE(ended(asOrdinaryUser({judge, "grade", "--dry-run"}, root / "course")));
  EXPECT_TRUE(fs::exists(root / "unpacked/usr/share/zsh/vendor-completions/_judge"));
}

TEST(Init, NeverReplacesAFile) {
  const Course course;
  course.write({{"submissions/correct/mouse.cpp", "mine"}});
  EXPECT_TRUE(ended(course.judge({"init", "."}), 2, "submissions: exists already"));
  EXPECT_TRUE(ended(course.judge({"init", "submissions/correct/mouse.cpp"}), 2, "Not a directory"));
  EXPECT_THAT(treeOf(course.path()), ElementsAre(std::pair("submissions/correct/mouse.cpp", "mine")));
}

}  // namespace
}  // namespace judge::cluster
