#include "support/browser.hpp"

#include <unistd.h>

#include "base/text.hpp"

namespace judge {

std::string seenInBrowser(std::vector<std::string> args, const fs::path& page, const fs::path& profile) {
  args.push_back("file://" + page.string());
  const CommandResult run = runCommand(args, {.environment = {{"HOME", profile}}});
  EXPECT_EQ(run.exitCode, 0) << run.err;
  std::vector<std::string> lines = splitLines(run.out);
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("saw "); });
  return replaced(joined(lines, "\n"), "&amp;", "&");
}

std::string seenInChromium(const fs::path& page) {
  const TempFolder profile;
  std::vector<std::string> args = splitWords(
      "timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking "
      "--disable-component-update --disable-sync --allow-file-access-from-files --virtual-time-budget=60000 "
      "--dump-dom");
  if (geteuid() == 0) args.emplace_back("--no-sandbox");
  args.push_back("--user-data-dir=" + profile.path().string());
  return seenInBrowser(args, page, profile.path());
}

}  // namespace judge
