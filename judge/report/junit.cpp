#include "report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxJunitMessageBytes = 300;
constexpr std::size_t kMaxJunitBodyBytes = 16384;

/// Jenkins shows what is before the last dot as a package, and the rest as its class.
std::string suiteName(const ClassResults& results, std::size_t cell) {
  return results.studentAt(cell) + "." + results.problemAt(cell);
}

}  // namespace

class JunitReport::Suite {
 public:
  explicit Suite(const std::string& name)
      : name_(printableLine(name)), suite_(document_.append_child("testsuite")) {
    suite_.append_attribute("name") = name_.c_str();
  }

  void addCase(const std::string& name, Result verdict, const std::string& message,
               const std::string& details, double seconds = 0, bool partial = false) {
    pugi::xml_node testCase = suite_.append_child("testcase");
    testCase.append_attribute("classname") = name_.c_str();
    testCase.append_attribute("name") = printableLine(name).c_str();
    testCase.append_attribute("time") = decimalText(seconds, 3).c_str();
    ++spooled_.tests;
    if (verdict == Result::AC && !partial) return;

    const std::string type(partial ? "partial" : nameOf(verdict));
    const std::string summary = fmt::format("{}: {}", type, message.empty() ? meaningOf(verdict) : message);
    const bool skipped = verdict == Result::Skipped;
    const bool error = verdict == Result::JE;
    ++(skipped ? spooled_.skipped : error ? spooled_.errors : spooled_.failures);
    pugi::xml_node outcome = testCase.append_child(skipped ? "skipped" : error ? "error" : "failure");
    outcome.append_attribute("message") = printableLine(shortened(summary, kMaxJunitMessageBytes)).c_str();
    if (skipped) return;
    outcome.append_attribute("type") = type.c_str();
    // GitLab shows the body and not the message.
    const std::string body = details.empty() ? summary : summary + "\n\n" + details;
    outcome.text() = printable(shortened(body, kMaxJunitBodyBytes)).c_str();
  }

  void addCasesOf(const Verdict& verdict) {
    bool explained = verdict.verdict == Result::AC;
    for (const TestResult& test : verdict.tests) {
      const bool decides = !explained && test.verdict == verdict.verdict;
      explained = explained || decides;
      addCase(test.name, test.verdict, test.message, decides ? verdictNotes(verdict) : test.errorOutput,
              test.cpuMs / 1000, test.partial);
    }
    for (const Annotation& deduction : verdict.all(Annotation::Deduction))
      addCase("deduction: " + deduction.name, Result::AC, annotationLine(deduction), "", 0, true);
    if (isPartial(verdict.verdict, verdict.score, verdict.maxScore) &&
        verdict.first(Annotation::Deduction) == nullptr &&
        std::ranges::none_of(verdict.tests, &TestResult::partial))
      addCase("score", Result::AC, headlineOf(verdict), verdictNotes(verdict), 0, true);
    if (explained && !verdict.tests.empty()) return;
    addCase(verdict.verdict == Result::CE ? "compile" : "submission", verdict.verdict, causeOf(verdict),
            verdictNotes(verdict));
  }

  SpooledSuite finish(Spool& spool) {
    suite_.append_attribute("tests") = spooled_.tests;
    suite_.append_attribute("failures") = spooled_.failures;
    suite_.append_attribute("errors") = spooled_.errors;
    suite_.append_attribute("skipped") = spooled_.skipped;
    std::ostringstream xml;
    suite_.print(xml, "  ", pugi::format_default, pugi::encoding_utf8, 1);
    spooled_.xml = spool.put(xml.str());
    return spooled_;
  }

 private:
  std::string name_;
  pugi::xml_document document_;
  pugi::xml_node suite_;
  SpooledSuite spooled_;
};

JunitReport::JunitReport(const ClassResults& results, Spool& spool)
    : results_(results), spool_(spool), suites_(results.cells().size()) {}

void JunitReport::add(std::size_t cell, const Verdict& verdict) {
  Suite suite(suiteName(results_, cell));
  suite.addCasesOf(verdict);
  suites_[cell] = suite.finish(spool_);
}

void JunitReport::write(const fs::path& file, std::uint64_t maxBytes) const {
  std::uint64_t bytes = 0;
  for (const SpooledSuite& suite : suites_) bytes += suite.xml.size;

  std::vector<SpooledSuite> suites = suites_;
  for (std::size_t i = 0; i < suites.size(); ++i) {
    const ResultCell& cell = results_.cells()[i];
    if (cell.verdict != Result::Missing && bytes <= maxBytes) continue;
    Suite whole(suiteName(results_, i));
    whole.addCase("submission", cell.verdict, cell.cause, "", 0,
                  isPartial(cell.verdict, cell.score, cell.maxScore));
    suites[i] = whole.finish(spool_);
  }
  if (const auto& entries = results_.outline().unmatched; !entries.empty()) {
    Suite unmatched("unmatched");
    for (const auto& entry : entries) unmatched.addCase(entry.path, Result::Skipped, entry.reason, "");
    suites.push_back(unmatched.finish(spool_));
  }

  SpooledSuite total;
  for (const SpooledSuite& suite : suites) {
    total.tests += suite.tests;
    total.failures += suite.failures;
    total.errors += suite.errors;
  }
  StreamedFile xml(file);
  xml.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  xml.write(fmt::format("<testsuites name=\"judge\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
                        total.tests, total.failures, total.errors));
  for (const SpooledSuite& suite : suites) xml.write(spool_.get(suite.xml));
  xml.write("</testsuites>\n");
  xml.commit();
}

}  // namespace judge::report
