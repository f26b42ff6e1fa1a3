#include "report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxJunitMessageBytes = 300;
constexpr std::size_t kMaxJunitBodyBytes = 16384;

class JunitSuite : private pugi::xml_writer {
 public:
  explicit JunitSuite(const std::string& name)
      : name_(printableLine(name)), suite_(document_.append_child("testsuite")) {
    suite_.append_attribute("name") = name_.c_str();
  }

  void addCase(const std::string& name, Result verdict, const std::string& message,
               const std::string& details, double seconds = 0, bool partial = false) {
    pugi::xml_node testCase = suite_.append_child("testcase");
    testCase.append_attribute("classname") = name_.c_str();
    testCase.append_attribute("name") = printableLine(name).c_str();
    testCase.append_attribute("time") = decimalText(seconds, 3).c_str();
    ++counts_.tests;
    if (verdict == Result::AC && !partial) return;

    const std::string type(partial ? "partial" : nameOf(verdict));
    const std::string summary = fmt::format("{}: {}", type, message.empty() ? meaningOf(verdict) : message);
    const bool skipped = verdict == Result::Skipped;
    const bool error = verdict == Result::JE;
    ++(skipped ? counts_.skipped : error ? counts_.errors : counts_.failures);
    pugi::xml_node outcome = testCase.append_child(skipped ? "skipped" : error ? "error" : "failure");
    outcome.append_attribute("message") = printableLine(shortened(summary, kMaxJunitMessageBytes)).c_str();
    if (skipped) return;
    outcome.append_attribute("type") = type.c_str();
    // GitLab shows the body and not the message.
    const std::string body = details.empty() ? summary : summary + "\n\n" + details;
    outcome.text() = printable(shortened(body, kMaxJunitBodyBytes)).c_str();
  }

  const JunitReport::Counts& counts() const { return counts_; }

  std::string finish() {
    suite_.append_attribute("tests") = counts_.tests;
    suite_.append_attribute("failures") = counts_.failures;
    suite_.append_attribute("errors") = counts_.errors;
    suite_.append_attribute("skipped") = counts_.skipped;
    suite_.print(*this, "  ", pugi::format_default, pugi::encoding_utf8, 1);
    return std::move(xml_);
  }

 private:
  void write(const void* data, std::size_t size) override {
    xml_.append(static_cast<const char*>(data), size);
  }

  std::string name_;
  pugi::xml_document document_;
  pugi::xml_node suite_;
  JunitReport::Counts counts_;
  std::string xml_;
};

/// Jenkins shows what is before the last dot as a package, and the rest as its class.
std::string suiteName(const ClassResults& results, std::size_t cell) {
  return results.studentAt(cell) + "." + results.problemAt(cell);
}

void addVerdictCases(JunitSuite& suite, const Verdict& verdict) {
  bool explained = verdict.verdict == Result::AC;
  for (const TestResult& test : verdict.tests) {
    const bool decides = !explained && test.verdict == verdict.verdict;
    explained = explained || decides;
    suite.addCase(test.name, test.verdict, test.message, decides ? verdictNotes(verdict) : test.errorOutput,
                  test.cpuMs / 1000, test.partial);
  }
  for (const Annotation& deduction : verdict.all(Annotation::Deduction))
    suite.addCase("deduction: " + deduction.name, Result::AC, annotationLine(deduction), "", 0, true);
  if (isPartial(verdict.verdict, verdict.score, verdict.maxScore) &&
      verdict.first(Annotation::Deduction) == nullptr &&
      std::ranges::none_of(verdict.tests, &TestResult::partial))
    suite.addCase("score", Result::AC, headlineOf(verdict), verdictNotes(verdict), 0, true);
  if (explained && !verdict.tests.empty()) return;
  suite.addCase(verdict.verdict == Result::CE ? "compile" : "submission", verdict.verdict, causeOf(verdict),
                verdictNotes(verdict));
}

void addCounts(JunitReport::Counts& total, const JunitReport::Counts& part) {
  total.tests += part.tests;
  total.failures += part.failures;
  total.errors += part.errors;
  total.skipped += part.skipped;
}

}  // namespace

JunitReport::JunitReport(const ClassResults& results, Spool& spool)
    : results_(results), spool_(spool), suites_(results.cells().size()) {}

void JunitReport::add(std::size_t cell, const Verdict& verdict) {
  JunitSuite suite(suiteName(results_, cell));
  addVerdictCases(suite, verdict);
  suites_[cell] = {spool_.put(suite.finish()), suite.counts()};
}

void JunitReport::write(const fs::path& file, std::uint64_t maxBytes) const {
  std::uint64_t bytes = 0;
  for (const SpooledSuite& suite : suites_) bytes += suite.xml.size;

  std::vector<SpooledSuite> suites = suites_;
  for (std::size_t i = 0; i < suites.size(); ++i) {
    const ResultCell& cell = results_.cells()[i];
    if (cell.verdict != Result::Missing && bytes <= maxBytes) continue;
    JunitSuite whole(suiteName(results_, i));
    whole.addCase("submission", cell.verdict, cell.cause, "", 0,
                  isPartial(cell.verdict, cell.score, cell.maxScore));
    suites[i] = {spool_.put(whole.finish()), whole.counts()};
  }
  if (const auto& entries = results_.outline().unmatched; !entries.empty()) {
    JunitSuite unmatched("unmatched");
    for (const auto& entry : entries) unmatched.addCase(entry.path, Result::Skipped, entry.reason, "");
    suites.push_back({spool_.put(unmatched.finish()), unmatched.counts()});
  }

  Counts total;
  for (const SpooledSuite& suite : suites) addCounts(total, suite.counts);
  StreamedFile xml(file);
  xml.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  xml.write(fmt::format("<testsuites name=\"judge\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
                        total.tests, total.failures, total.errors));
  for (const SpooledSuite& suite : suites) xml.write(spool_.get(suite.xml));
  xml.write("</testsuites>\n");
  xml.commit();
}

}  // namespace judge::report
