#include "base/error.hpp"
#include "base/text.hpp"
#include "report/github.hpp"
#include "report/gradescope.hpp"
#include "report/json_document.hpp"
#include "report/markdown.hpp"
#include "report/marks.hpp"
#include "report/publisher.hpp"
#include "report/student_view.hpp"
#include "report/terminal.hpp"
#include "report/verdict_json.hpp"
#include "report/wording.hpp"

namespace judge::report {

int publishVerdict(const Verdict& verdict, const VerdictFlags& flags, const fs::path& source, bool quiet) {
  const Audience audience = flags.isPublic ? Audience::Student : Audience::Teacher;
  const Verdict shown = flags.isPublic ? studentView(verdict, Reader::Public) : verdict;
  if (flags.json) {
    fmt::print("{}", withoutLogCommands(verdictToJson(shown, audience)));
  } else {
    printUntrusted(stdout, quiet ? headlineOf(shown) + "\n" : verdictText(shown, Palette(stdout)));
    if (flags.mark) printUntrusted(stdout, markSummary(*flags.mark));
  }
  if (verdict.verdict == Result::JE && (flags.json || quiet))
    printUntrusted(stderr, "judge error: " + causeOf(shown) + "\n");
  if (inGithubActions() && verdict.verdict != Result::AC) {
    fmt::print(flags.json ? stderr : stdout, "{}", githubAnnotationOf(shown, source).command());
  }
  appendJobSummary(verdictMarkdown(shown));
  if (!flags.gradescope.empty()) writeAtomically(flags.gradescope, gradescopeResults(shown, flags.mark));
  if (verdict.verdict == Result::JE) return 3;
  return verdict.verdict == Result::AC ? 0 : 1;
}

}  // namespace judge::report
