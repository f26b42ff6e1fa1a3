#include "build/precompiled_headers.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::build {
namespace {

const std::string kHeaderFile = "leading.h";

job::Job precompileJob(const Toolchain& toolchain, const HeaderSet& headers) {
  std::string text;
  for (const std::string& header : headers) text += fmt::format("#include <{}>\n", header);
  job::Job job = toolchain.job(toolchain.compileCommand({"-c", "-x", "c++-header", kHeaderFile}));
  job.scratch[kHeaderFile] = job::Blob(text);
  job.limits.cpuSeconds = 60;
  job.keepScratch = true;
  return job;
}

/// The cache has no index, so a note in it lists the sets, one a line.
std::string headerListName(const Toolchain& toolchain) {
  return "headers " + job::keyOf(precompileJob(toolchain, {}));
}

}  // namespace

HeaderSet PrecompiledHeaders::usableBy(const Toolchain& toolchain, const SourceFiles& files) {
  const std::vector<std::string>& command = toolchain.compile;
  const bool isGcc = toolchain.version.find("Free Software Foundation") != std::string::npos;
  const bool isCpp = std::find(command.begin(), command.end(), "c++") != command.end();
  // A header that the operator forces in must stay the first.
  const bool forcesHeader =
      joined(toolchain.compileCommand({""}), " ").find(" -include") != std::string::npos;
  if (toolchain.language->family != Family::Gnu || !isGcc || !isCpp || forcesHeader || files.size() != 1)
    return {};
  return leadingHeaders(files[0].text);
}

std::vector<HeaderSet> PrecompiledHeaders::built(const Toolchain& toolchain) {
  std::vector<HeaderSet> sets;
  for (const std::string& line : splitLines(runner_.recall(headerListName(toolchain)))) {
    const std::vector<std::string> words = splitWords(line);
    HeaderSet headers(words.begin(), words.end());
    if (runner_.isCached(precompileJob(toolchain, headers))) sets.push_back(std::move(headers));
  }
  return sets;
}

void PrecompiledHeaders::build(const Toolchain& toolchain, const HeaderSet& headers) {
  const job::Job job = precompileJob(toolchain, headers);
  if (!runner_.run(job, &job::Outcome::succeeded).succeeded()) return;
  const std::lock_guard lock(listMutex_);
  std::vector<HeaderSet> sets = built(toolchain);
  if (std::find(sets.begin(), sets.end(), headers) == sets.end()) sets.push_back(headers);
  std::string list;
  for (const HeaderSet& set : sets) list += joined({set.begin(), set.end()}, " ") + "\n";
  runner_.remember(headerListName(toolchain), list);
}

bool PrecompiledHeaders::speedUp(job::Job& job, const Toolchain& toolchain, const HeaderSet& included) {
  const HeaderSet best = included.empty() ? included : bestSubset(built(toolchain), included);
  if (best.empty()) return false;
  const job::Job precompile = precompileJob(toolchain, best);
  job::Blobs files;
  try {
    files = loaded_.get(job::keyOf(precompile), [&] {
      const job::Outcome outcome = runner_.run(precompile, &job::Outcome::succeeded);
      if (!outcome.succeeded()) throw JudgeError("cannot precompile the headers");
      return outcome.files;
    });
  } catch (const JudgeError&) {
    return false;
  }
  job.files = {{kHeaderFile, files.at(kHeaderFile)}, {kHeaderFile + ".gch", files.at(kProgramFile)}};
  job.command.insert(job.command.end(), {"-include", job::kFilesFolder + "/" + kHeaderFile});
  return true;
}

}  // namespace judge::build
