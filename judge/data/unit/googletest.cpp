#include <gtest/gtest.h>

#include "record.h"

extern "C" int __real_main(int argc, char** argv);

namespace {

class Recorder : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    std::string message;
    int line = test.line();
    for (int index = 0; index < result.total_part_count() && message.empty(); ++index) {
      const testing::TestPartResult& part = result.GetTestPartResult(index);
      if (!part.failed()) continue;
      message = part.message();
      if (part.file_name() != nullptr && strcmp(part.file_name(), test.file()) == 0)
        line = part.line_number();
    }
    const std::string name = std::string(test.test_suite_name()) + "." + test.name();
    judge_record(result.Failed()   ? "fail"
                 : result.Passed() ? judge_pass
                                   : "skip",
                 name.c_str(), test.file(), line, message.c_str());
  }
};

}  // namespace

extern "C" int __wrap_main(int argc, char** argv) {
  if (*judge_selector != '\0') testing::GTEST_FLAG(filter) = judge_selector;
  testing::UnitTest::GetInstance()->listeners().Append(new Recorder);
#ifdef JUDGE_OWN_MAIN
  __real_main(argc, argv);
#else
  testing::InitGoogleTest(&argc, argv);
  (void)!RUN_ALL_TESTS();
#endif
  return judge_end();
}
