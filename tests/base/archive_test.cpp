#include "base/archive.hpp"

#include "base/encoding.hpp"
#include "support/packing.hpp"
#include "support/support.hpp"

namespace judge {
namespace {

class Archive : public ::testing::Test {
 protected:
  /// The fault, or "no error".
  std::string unpack(const std::string& bytes, const ArchiveLimits& limits = {1000, 100},
                     const ArchiveOptions& options = {}) {
    removeTree(into_);
    writeFile(folder_.path() / "work.zip", bytes);
    return operatorErrorOf([&] { unpackArchive(folder_.path() / "work.zip", into_, limits, options); });
  }

  TempFolder folder_;
  fs::path into_ = folder_.path() / "into";
};

TEST_F(Archive, UnpacksEachFormat) {
  for (const Packing packing : {Packing::Zip, Packing::ZipMarkedUtf8, Packing::SevenZip, Packing::TarGz}) {
    EXPECT_EQ(unpack(packed({{"作业/a.c", "one"}, {"empty", ""}}, packing)), "no error");
    EXPECT_EQ(readFile(into_ / "作业/a.c"), "one");
    EXPECT_EQ(readFile(into_ / "empty"), "");
  }
}

TEST_F(Archive, RefusesSmallArchivesThatTakeMuchMemory) {
  EXPECT_THAT(unpack(packed({{std::string(2000, 'a'), ""}}, Packing::TarGz)), HasSubstr("1024 bytes"));
  EXPECT_THAT(unpack(packed({{"a", "-> " + std::string(2000, 'a')}}, Packing::TarGz)),
              HasSubstr("1024 bytes"));
  const CommandOptions inFolder{.folder = folder_.path()};
  writeFile(folder_.path() / "a", "one");
  const auto packedWith = [&](const std::string& dictionary) {
    return runCommand({"tar", "-c", "-I", "xz --lzma2=mf=hc3,dict=" + dictionary, "a"}, inFolder).out;
  };
  EXPECT_EQ(unpack(packedWith("1MiB")), "no error");
  EXPECT_THAT(unpack(packedWith("384MiB")), HasSubstr("320 MiB of memory"));
}

TEST_F(Archive, DecodesNamesBeforeItSplitsThemAtBackslashes) {
  const std::string endsInBackslash = encodeText("乗", {"GBK"});
  ASSERT_EQ(endsInBackslash.back(), '\\');
  EXPECT_EQ(unpack(packed({{encodeText("作业\\乗法.c", {"GBK"}), "one"}}), {1000, 100}, {.encoding = "GBK"}),
            "no error");
  EXPECT_EQ(readFile(into_ / "作业/乗法.c"), "one");
}

TEST_F(Archive, FindsTheEncodingOfNamesOrKeepsTheirBytes) {
  const std::string name = "我们在这个问题中要找到一条从入口到出口的最短的路.c";
  EXPECT_EQ(unpack(packed({{encodeText(name, {"GBK"}), "one"}})), "no error");
  EXPECT_THAT(listFolder(into_), ElementsAre(into_ / name));
  for (const char* stated : {"", "GBK"}) {
    EXPECT_EQ(unpack(packed({{"caf\xe9.c", "one"}}), {1000, 100}, {.encoding = stated}), "no error");
    EXPECT_THAT(listFolder(into_), ElementsAre(into_ / "caf\xe9.c"));
  }
}

TEST_F(Archive, WritesNothingOutsideItsFolder) {
  const fs::path outside = folder_.path() / "outside";
  fs::create_directory(outside);
  for (const auto& files : std::vector<std::multimap<std::string, std::string>>{
           {{"../outside/a", "x"}},
           {{"a/../../outside/a", "x"}},
           {{"..\\outside\\a", "x"}},
           {{"link", "-> ../outside"}, {"link/a", "x"}},
           {{"link", "-> " + outside.string()}},
           {{"here", "-> ."}, {"link", "-> here/../outside"}}}) {
    EXPECT_THAT(unpack(packed(files, Packing::TarGz)), HasSubstr("work.zip: "));
    EXPECT_FALSE(fs::is_symlink(into_ / "link"));
  }
  EXPECT_EQ(unpack(packed({{outside / "a", "x"}}, Packing::TarGz)), "no error");
  EXPECT_THAT(listFolder(outside), IsEmpty());
}

TEST_F(Archive, KeepsALinkThatStaysInside) {
  EXPECT_EQ(unpack(packed({{"a", "one"}, {"b/link", "-> ../a"}})), "no error");
  EXPECT_EQ(readFile(into_ / "b/link"), "one");
}

TEST_F(Archive, HoldsToItsLimitsExactly) {
  const std::string bytes = packed({{"a", "12345"}, {"b", "123"}});
  EXPECT_EQ(unpack(bytes, {8, 2, 5}), "no error");
  EXPECT_THAT(unpack(bytes, {7, 2, 5}), HasSubstr("more than the limit of 7 bytes"));
  EXPECT_THAT(unpack(bytes, {8, 1, 5}), HasSubstr("more than the limit of 1 files"));
  EXPECT_THAT(unpack(bytes, {8, 2, 4}), HasSubstr("a is larger than the limit of 4 bytes"));
  ArchiveUse used;
  EXPECT_EQ(unpack(bytes, {15, 4}, {.used = &used}), "no error");
  EXPECT_THAT(unpack(bytes, {15, 4}, {.used = &used}), HasSubstr("more than the limit of 15 bytes"));
}

TEST_F(Archive, NamesWhatIsWrongWithIt) {
  const std::string whole = packed({{"a", "one"}});
  std::string deep;
  for (int depth = 0; depth < 33; ++depth) deep += "d/";
  EXPECT_THAT(unpack(whole.substr(0, whole.size() - 30)), HasSubstr("damaged"));
  EXPECT_THAT(unpack("<html>Please log in</html>"), HasSubstr("not an archive"));
  EXPECT_THAT(unpack(packed({{"a", "one"}}, Packing::ZipWithPassword)), HasSubstr("a is encrypted"));
  EXPECT_THAT(unpack(packed({{"a", "one"}, {"a", "two"}})), HasSubstr("a comes twice"));
  EXPECT_THAT(unpack(packed({{deep + "a", "one"}})), HasSubstr("deeper than the limit of 32"));
}

TEST_F(Archive, CanGoOnAfterABadEntry) {
  std::vector<std::string> bad;
  const ArchiveOptions options{
      .skip = [](const fs::path& entry) { return entry == "skipped"; },
      .onBadEntry = [&](const fs::path& entry, const std::string&) { bad.push_back(entry); }};
  EXPECT_EQ(unpack(packed({{"../a", "x"}, {"good", "x"}, {"skipped", "x"}}), {1000, 100}, options),
            "no error");
  EXPECT_THAT(bad, ElementsAre("../a"));
  EXPECT_THAT(listFolder(into_), ElementsAre(into_ / "good"));
}

}  // namespace
}  // namespace judge
