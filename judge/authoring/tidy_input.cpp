#include "authoring/tidy_input.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace judge::authoring {

std::string tidyInput(std::string_view bytes) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // What a web page gives for a space.
  std::string tidy;
  for (const std::string& line : splitLines(replaced(withLineFeeds(decodeText(bytes)), kNoBreakSpace, " "))) {
    tidy.append(line, 0, line.find_last_not_of(" \t\r") + 1);
    if (!tidy.empty()) tidy += '\n';
  }
  while (tidy.ends_with("\n\n")) tidy.pop_back();
  return tidy;
}

}  // namespace judge::authoring
