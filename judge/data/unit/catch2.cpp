// This is compiled without access control, to change the settings that the tests' own main has made.
#ifdef JUDGE_OWN_MAIN
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#else
#define CATCH_CONFIG_RUNNER
#endif
#include JUDGE_FRAMEWORK_HEADER

#include "selection.hpp"

namespace {

#if CATCH_VERSION_MAJOR < 3
using Listener = Catch::TestEventListenerBase;
using Start = const Catch::ReporterConfig&;
using Handled = bool;
using Registered = std::vector<Catch::TestCase>;

void silence(Catch::Config& config) {
  config.stream().rdbuf(nullptr);
}
#else
using Listener = Catch::EventListenerBase;
using Start = const Catch::IConfig*;
using Handled = void;
using Registered = std::vector<Catch::TestCaseHandle>;

void silence(Catch::Config& config) {
  for (auto& reporter : config.m_processedReporterSpecs) {
    if (reporter.outputFilename.empty() || reporter.outputFilename == "-")
      reporter.outputFilename = "/dev/null";
  }
}
#endif

std::string placeOf(const Catch::TestCaseInfo& info) {
  return info.lineInfo.file + (':' + std::to_string(info.lineInfo.line));
}

std::string keyOf(const Catch::TestCaseInfo& info) {
  return placeOf(info) + '\n' + std::string(info.className) + '\n' + info.name;
}

class JudgeRecorder : public Listener {
 public:
  // Listeners are made before reporters.
  explicit JudgeRecorder(Start start) : Listener(start) { silence(config()); }

  // Catch2 looks at its tests only after this.
  void testRunStarting(const Catch::TestRunInfo&) override {
    judge_framework_is_done = false;
    if (tests().empty()) select();
    config().m_testSpec = Catch::TestSpecParser(Catch::ITagAliasRegistry::get()).parse("*").testSpec();
    config().m_data.abortAfter = -1;  // Each test earns its own points.
  }

  void testRunEnded(const Catch::TestRunStats&) override { judge_framework_is_done = true; }

  void testCaseStarting(const Catch::TestCaseInfo& info) override {
    test_ = tests().at(keyOf(info));
    line_ = 0;
    message_.clear();
    skipReason_ = "SKIP";
  }

  Handled assertionEnded(const Catch::AssertionStats& stats) override {
    const Catch::AssertionResult& result = stats.assertionResult;
    const Catch::ResultWas::OfType type = result.getResultType();
    if (type == Catch::ResultWas::Ok) return Handled(true);
    const std::string said(result.getMessage());
    if (type == Catch::ResultWas::FatalErrorCondition) crashed_ = true;
    if (type == Catch::ResultWas::Warning) {
      std::cout << said << '\n';
    } else if (result.isOk() && !said.empty()) {
      skipReason_ = said;
    }
    if (result.isOk() || !message_.empty()) return Handled(true);
    if (test_->file == result.getSourceInfo().file) line_ = result.getSourceInfo().line;
    if (type == Catch::ResultWas::ThrewException) {
      message_ = "unexpected exception: ";
    } else if (type == Catch::ResultWas::DidntThrowException) {
      message_ = "no exception was thrown\n";
    } else if (result.hasExpression()) {
      message_ = "not true: " + result.getExpandedExpression() + "\n";
    }
    if (!said.empty()) message_ += said + "\n";
    for (const auto& note : stats.infoMessages) {
      if (note.message != said) message_ += note.message + "\n";
    }
    return Handled(true);
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    const Catch::Counts& counts = stats.totals.testCases;
    const bool shouldFail = infoOf(stats.testInfo).expectedToFail();
    if (crashed_) return;  // The signal tells of it.
    if (counts.failed > 0) {
      test_->record("fail", shouldFail ? "the test was expected to fail" : message_, line_);
    } else if (counts.failedButOk > 0 && !shouldFail) {
      test_->recordAllowedFailure(message_, line_);
    } else if (counts.passed + counts.failedButOk > 0) {
      test_->record(judge_pass);
    } else {
      test_->record("skip", skipReason_);
    }
  }

 private:
  static const Catch::TestCaseInfo& infoOf(const Catch::TestCaseInfo& info) { return info; }
  static const Catch::TestCaseInfo& infoOf(const Catch::TestCaseInfo* info) { return *info; }

  static std::map<std::string, const JudgeTest*>& tests() {
    static std::map<std::string, const JudgeTest*> byKey;
    return byKey;
  }

  Catch::Config& config() const {
    return static_cast<Catch::Config&>(const_cast<Catch::IConfig&>(*m_config));
  }

  static void add(const Catch::TestCaseInfo& info, bool sharesLine) {
    JudgeTest& test = addJudgeTest(info.name, info.lineInfo.file, info.lineInfo.line);
    test.group = std::string(info.className);
    // A template gives a test for each type or value, which follows its name.
    const std::size_t dash = test.name.rfind(" - ");
    if (sharesLine && dash != std::string::npos) {
      test.beforeParameters = test.name.substr(0, dash + 3);
      test.group.clear();
    }
    const std::string tags = info.tagsAsString();
    const std::string weight = "[weight=";
    const std::size_t at = tags.find(weight);
    if (at != std::string::npos) test.weight = tags.substr(at, tags.find(']', at) - at).substr(weight.size());
    tests()[keyOf(info)] = &test;
  }

  // Leaves only the tests that are to run in the registry.
  void select() {
    auto& registered = const_cast<Registered&>(Catch::getRegistryHub().getTestCaseRegistry().getAllTests());
    std::map<std::string, int> onLine;
    for (const auto& one : registered) ++onLine[placeOf(one.getTestCaseInfo())];
    for (const auto& one : registered) add(one.getTestCaseInfo(), onLine[placeOf(one.getTestCaseInfo())] > 1);
    selectJudgeTests();
    const Catch::TestSpec& filter = config().testSpec();
    Registered running;
    for (const auto& one : registered) {
      const Catch::TestCaseInfo& info = one.getTestCaseInfo();
      const char* reason = info.isHidden() ? "it is hidden by its tag" : nullptr;
      if (filter.hasFilters()) reason = filter.matches(info) ? nullptr : "the tests' filter leaves it out";
      if (tests()[keyOf(info)]->runsDespite(reason)) running.push_back(one);
    }
    registered.swap(running);
    const_cast<Registered&>(Catch::getAllTestCasesSorted(config())).clear();  // It is sorted anew.
  }

  const JudgeTest* test_ = nullptr;
  std::size_t line_ = 0;
  std::string message_;
  std::string skipReason_;
  bool crashed_ = false;
};

}  // namespace

CATCH_REGISTER_LISTENER(JudgeRecorder)

extern "C" int __wrap_main(int, char** argv) {
#if CATCH_VERSION_MAJOR < 3
  char* arguments[] = {argv[0], nullptr};
#else
  // Version 3 would draw its seed, and from 3.9 its order, anew for each run.
  char order[] = "--order=decl", seed[] = "--rng-seed=0";
  char* arguments[] = {argv[0], order, seed, nullptr};
#endif
  const int count = sizeof arguments / sizeof *arguments - 1;
#ifdef JUDGE_OWN_MAIN
  return judge_end(__real_main(count, arguments));
#else
  return judge_end(Catch::Session().run(count, arguments));
#endif
}
