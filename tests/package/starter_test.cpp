#include "package/load.hpp"
#include "support/support.hpp"

namespace judge::package {

TEST(StarterFiles, AreProvidedFilesThenAttachmentsThenTheStarterFolder) {
  const TempFolder folder;
  Problem problem{.root = folder.path()};
  EXPECT_THAT(starterFilesOf(problem), IsEmpty());

  problem.rules.provided = {{"list.h", "provided"}, {"notes.txt", "provided"}};
  writeTree(folder.path(), {{"attachments/notes.txt", "attached"},
                            {"attachments/src/list.c", "attached"},
                            {"starter/src/list.c", "starter"},
                            {"solution/src/list.c", "secret"},
                            {"list.c", "secret"}});
  EXPECT_EQ(starterFilesOf(problem),
            (SourceFiles{{"list.h", "provided"}, {"notes.txt", "attached"}, {"src/list.c", "starter"}}));
}

}  // namespace judge::package
