#include "importers/import.hpp"
#include "package/sample_package.hpp"
#include "support/packing.hpp"

namespace judge::package {
namespace {

std::string timesOver(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// The error, or else the first refusal.
std::string faultOfImport(const fs::path& file) {
  importers::Import result;
  const std::string error =
      operatorErrorOf([&] { result = importers::importProblems(file, file.string() + ".out", ""); });
  return result.refusals.empty() ? error : result.refusals[0];
}

TEST(Bounds, AnFpsFileCannotTakeFarMoreThanItsSize) {
  const TempFolder folder;
  const fs::path file = folder.path() / "a.xml";
  const std::string limits = "<time_limit>1</time_limit><memory_limit>64</memory_limit>";
  for (const auto& [content, fault] : std::vector<std::pair<std::string, std::string>>{
           {timesOver("<a/>", 1'000'000), "500,000 elements"},
           {timesOver("<item/>", 5001), "5000 problems"},
           {"<item>" + timesOver("<sample_input/>", 2501) + "</item>", "2500 elements"},
           {"<item>" + timesOver("<img/>", 201) + "</item>", "200 pictures"},
           {"<item>" + limits + timesOver("<test_input name='a'/>", 2) + "<test_output name='a'/></item>",
            "has no <test_output>"}}) {
    writeFile(file, "<fps>" + content + "</fps>");
    EXPECT_THAT(faultOfImport(file), testing::AllOf(HasSubstr("a.xml"), HasSubstr(fault)));
  }
  writeFile(folder.path() / "a.zip", packed({{"a.xml", "<fps>" + std::string(30 * kMiB, ' ') + "</fps>"}}));
  EXPECT_THAT(faultOfImport(folder.path() / "a.zip"), HasSubstr("a.zip: unpacks to over 200 times its size"));
}

TEST(Bounds, ADmojPatternCannotRunAway) {
  const SamplePackage problem(SamplePackage::Files{
      {"init.yml", "archive: a.zip\ntest_cases:\n  input_format: '(a+)+b(?P<case>1)'\n"}});
  writeFile(problem.path() / "a.zip", packed({{std::string(50, 'a') + "1.in", "1"}}));
  EXPECT_THAT(problem.error(), HasSubstr("init.yml:3: input_format: takes too long"));
}

}  // namespace
}  // namespace judge::package
