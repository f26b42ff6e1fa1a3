#include "report/failing_line.hpp"

#include <cstdlib>

#include "report/wording.hpp"

namespace judge::report {
namespace {

/// The number in `main.c:12:` or in Python's `main.py", line 12`; 0 if `text` has neither.
int lineOfFileIn(const std::string& text, const std::string& file) {
  for (const std::string& prefix : {file + ":", file + "\", line "}) {
    const std::size_t at = text.find(prefix);
    if (at == std::string::npos ||
        (at > 0 && std::string_view("/\" ").find(text[at - 1]) == std::string::npos))
      continue;
    return static_cast<int>(std::strtol(&text[at + prefix.size()], nullptr, 10));
  }
  return 0;
}

}  // namespace

FailingLine failingLineOf(const Verdict& verdict) {
  if (verdict.explanation && verdict.explanation->line > 0)
    return {verdict.explanation->file, verdict.explanation->line};
  if (verdict.verdict != Result::CE) return {};
  for (const std::string& text : {causeOf(verdict), verdict.compile.message}) {
    for (const SourceFile& source : verdict.sources) {
      if (const int line = lineOfFileIn(text, source.name); line > 0) return {source.name, line};
    }
  }
  return {};
}

}  // namespace judge::report
