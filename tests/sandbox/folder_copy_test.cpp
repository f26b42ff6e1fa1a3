#include "sandbox/folder_copy.hpp"

#include "support/support.hpp"

namespace judge::sandbox {

TEST(FolderCopy, RefusesWhatCouldLeadOutOfItsFolder) {
  const CopiedEntry folder{"a", S_IFDIR};
  const auto file = [](const std::string& name) { return CopiedEntry{name, S_IFREG}; };
  const auto link = [](const std::string& name, const std::string& target) {
    return CopiedEntry{name, S_IFLNK, 0, 0, target};
  };
  EXPECT_TRUE(isWellFormed({folder, file("a/b"), link("a/c", "../a/b"), link("d", ".")}));
  const std::vector<FolderCopy> bad{{file("../b")},
                                    {file("/b")},
                                    {file("a/b")},
                                    {file("")},
                                    {folder, file("a/..")},
                                    {folder, link("a", ".")},
                                    {link("a", "."), file("a/b")},
                                    {link("a", "..")},
                                    {link("a", "/")},
                                    {folder, link("a/b", "c/..")},
                                    {link("a", std::string("..\0b", 4))},
                                    {file(std::string("..\0b", 4))},
                                    {{"a", S_IFIFO}}};
  for (const FolderCopy& copy : bad)
    EXPECT_FALSE(isWellFormed(copy)) << copy.back().name << " " << copy.back().content;
}

TEST(FolderCopy, ChangesOnlyWhatTheOtherSideChanged) {
  const TempFolder ours;
  const TempFolder theirs;
  writeTree(ours.path(), {{"kept", "1"}, {"changed", "1"}, {"gone/file", "1"}});
  const FolderCopy before = copyOfFolder(ours.path());
  applyChanges(theirs.path(), {}, before);
  fs::remove_all(theirs.path() / "gone");
  writeTree(theirs.path(), {{"changed", "2"}, {"gone", "2"}});
  writeTree(ours.path(), {{"kept", "meanwhile"}});
  applyChanges(ours.path(), before, copyOfFolder(theirs.path()));
  EXPECT_EQ(
      readFile(ours.path() / "kept") + readFile(ours.path() / "changed") + readFile(ours.path() / "gone"),
      "meanwhile22");
}

}  // namespace judge::sandbox
