#ifdef JUDGE_OWN_MAIN
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#else
#define CATCH_CONFIG_RUNNER
#endif
#include JUDGE_FRAMEWORK_HEADER

#include "record.h"

extern "C" int __real_main(int argc, char** argv);

namespace {

#if CATCH_VERSION_MAJOR < 3
using Listener = Catch::TestEventListenerBase;
using Handled = bool;
#else
using Listener = Catch::EventListenerBase;
using Handled = void;
#endif

class JudgeRecorder : public Listener {
 public:
  using Listener::Listener;

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    name_ = test.name;
    file_ = test.lineInfo.file;
    line_ = test.lineInfo.line;
    message_.clear();
  }

  Handled assertionEnded(const Catch::AssertionStats& stats) override {
    const Catch::AssertionResult& result = stats.assertionResult;
    if (result.isOk() || !message_.empty()) return Handled(true);
    if (file_ == result.getSourceInfo().file) line_ = result.getSourceInfo().line;
    if (result.getResultType() == Catch::ResultWas::ThrewException) {
      message_ = "unexpected exception: ";
    } else if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
      message_ = "no exception was thrown";
    } else if (result.hasExpression()) {
      message_ = "not true: " + result.getExpandedExpression() + "\n";
    }
    for (const auto& note : stats.infoMessages) message_ += note.message + "\n";
    return Handled(true);
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    const Catch::Counts& counts = stats.totals.testCases;
    const char* status = counts.failed > 0                        ? "fail"
                         : counts.passed + counts.failedButOk > 0 ? judge_pass
                                                                  : "skip";
    judge_record(status, name_.c_str(), file_.c_str(), line_, message_.c_str());
  }

 private:
  std::string name_;
  std::string file_;
  std::size_t line_ = 0;
  std::string message_;
};

}  // namespace

CATCH_REGISTER_LISTENER(JudgeRecorder)

extern "C" int __wrap_main(int, char** argv) {
  std::string filter;
  for (const char* at = judge_selector; *at != '\0'; ++at) {
    if (strchr("\\,[]\"~-:", *at) != nullptr) filter += '\\';
    filter += *at;
  }
  char* arguments[] = {argv[0], filter.empty() ? nullptr : &filter[0], nullptr};
  const int count = filter.empty() ? 1 : 2;
#ifdef JUDGE_OWN_MAIN
  __real_main(count, arguments);
#else
  Catch::Session().run(count, arguments);
#endif
  return judge_end();
}
