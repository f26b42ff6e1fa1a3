// This is compiled without access control, to set GoogleTest's own mark of which tests run.
#include <gtest/gtest.h>

#include <cstring>
#include <typeinfo>

#include "selection.hpp"

namespace {

class Recorder : public testing::EmptyTestEventListener {
 public:
  // An environment can end the run by an exception or a skip, of which no listener hears.
  void finish() {
    const testing::TestResult& global = testing::UnitTest::GetInstance()->ad_hoc_test_result();
    if (last_ != nullptr) recordFailure(*last_, global, "in the tear-down of all tests: ");
    for (const JudgeTest& test : judgeTests()) {
      if (pending_.count(&test) > 0 && !recordFailure(test, global, "in the set-up of all tests: "))
        test.record("skip", skipReasonIn(global));
    }
  }

 private:
  void OnTestProgramStart(const testing::UnitTest& all) override {
    // Each test earns its own points, and in the same order in every run.
    testing::GTEST_FLAG(fail_fast) = testing::GTEST_FLAG(shuffle) = false;
    if (!tests_.empty()) return;
    for (int at = 0; at < all.total_test_suite_count(); ++at) {
      for (testing::TestInfo* info : all.GetTestSuite(at)->test_info_list_) tests_[info] = &add(*info);
    }
    selectJudgeTests();
    for (int at = 0; at < all.total_test_suite_count(); ++at) {
      auto& suite = const_cast<testing::TestSuite&>(*all.GetTestSuite(at));
      suite.should_run_ = false;
      for (testing::TestInfo* info : suite.test_info_list_) {
        info->should_run_ =
            tests_[info]->runsDespite(info->should_run_    ? nullptr
                                      : info->is_disabled_ ? "its name has DISABLED_"
                                                           : "the tests' filter leaves it out");
        if (!info->should_run_) continue;
        suite.should_run_ = true;
        pending_.insert(tests_[info]);
      }
    }
  }

  void OnTestEnd(const testing::TestInfo& info) override {
    if (tests_.count(&info) == 0) return;
    const testing::UnitTest& all = *testing::UnitTest::GetInstance();
    const testing::TestSuite* suite = all.current_test_suite();
    const JudgeTest& test = *(last_ = tests_[&info]);
    pending_.erase(&test);
    if (recordFailure(test, all.ad_hoc_test_result(), "in the set-up of all tests: ") ||
        (suite != nullptr &&
         recordFailure(test, suite->ad_hoc_test_result(), "in the set-up of its suite: ")) ||
        recordFailure(test, *info.result(), ""))
      return;
    test.record(info.result()->Passed() ? judge_pass : "skip", skipReasonIn(*info.result()));
  }

  void OnTestSuiteEnd(const testing::TestSuite& suite) override {
    if (last_ != nullptr)
      recordFailure(*last_, suite.ad_hoc_test_result(), "in the tear-down of its suite: ");
  }

  static JudgeTest& add(const testing::TestInfo& info) {
    const std::string suite = info.test_suite_name();
    const std::string name = info.name();
    JudgeTest& test = addJudgeTest(suite + "." + name, info.file(), info.line());
    if (isRegisteredByCall(info)) {
      test.beforeParameters = suite + ".";
    } else if (info.value_param() != nullptr) {
      test.beforeParameters = suite + "." + name.substr(0, name.find('/') + 1);
    } else if (info.type_param() != nullptr) {
      test.beforeParameters = suite.substr(0, suite.rfind('/') + 1);
      test.afterParameters = "." + name;
    }
    return test;
  }

  // RegisterTest takes any text for a name, which may come from the student's code.
  static bool isRegisteredByCall(const testing::TestInfo& info) {
#if GTEST_HAS_RTTI
    return std::strstr(typeid(*info.factory_).name(), "7testing12RegisterTest") != nullptr;
#else
    return false;
#endif
  }

  static bool recordFailure(const JudgeTest& test, const testing::TestResult& result,
                            const std::string& where) {
    for (const testing::TestPartResult& part : result.test_part_results()) {
      if (!part.failed()) continue;
      const bool isInFile = part.file_name() != nullptr && test.file == part.file_name();
      test.record("fail", where + part.message(), isInFile ? part.line_number() : 0);
      return true;
    }
    return false;
  }

  static std::string skipReasonIn(const testing::TestResult& result) {
    for (const testing::TestPartResult& part : result.test_part_results()) {
      if (part.skipped()) return *part.message() != '\0' ? part.message() : "GTEST_SKIP";
    }
    return "";
  }

  std::map<const testing::TestInfo*, const JudgeTest*> tests_;
  std::set<const JudgeTest*> pending_;
  const JudgeTest* last_ = nullptr;
};

Recorder* recorder;

// The first listener is the last to hear of a test's end, when the teacher's have added their failures.
__attribute__((constructor(102))) void addRecorder() {
  testing::UnitTest::GetInstance()->listeners().Append(recorder = new Recorder);
}

}  // namespace

// The linker sends RUN_ALL_TESTS here, when the tests' main has made its settings.
extern "C" int __real__ZN7testing8UnitTest3RunEv(testing::UnitTest* all);
extern "C" int __wrap__ZN7testing8UnitTest3RunEv(testing::UnitTest* all) {
  delete all->listeners().Release(all->listeners().default_result_printer());
  if (judge_runs_skipped) testing::GTEST_FLAG(also_run_disabled_tests) = true;
  judge_framework_is_done = false;
  const int code = __real__ZN7testing8UnitTest3RunEv(all);
  recorder->finish();
  judge_framework_is_done = true;
  return code;
}

extern "C" int __wrap_main(int argc, char** argv) {
  // A constructor of the student's may have set these.
  testing::GTEST_FLAG(filter) = "*";
  testing::GTEST_FLAG(repeat) = 1;
  testing::GTEST_FLAG(list_tests) = false;
#ifdef JUDGE_OWN_MAIN
  return judge_end(__real_main(argc, argv));
#else
  testing::InitGoogleTest(&argc, argv);
  return judge_end(RUN_ALL_TESTS());
#endif
}
