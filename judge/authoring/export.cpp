#include "authoring/export.hpp"

#include <cmath>

#include "authoring/new_problem.hpp"
#include "base/error.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "base/zip_writer.hpp"
#include "job/blob.hpp"
#include "package/layout.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

struct ZipEntry {
  job::Blob content;
  bool executable = false;
};

/// By path inside the zip.
using ZipEntries = std::map<std::string, ZipEntry>;

/// Makes or replaces `zip` atomically, with every entry under `folder`.
void writeZip(const fs::path& zip, const std::string& folder, const ZipEntries& entries) {
  const TempFolder scratch;
  const fs::path draft = scratch.path() / "draft.zip";
  ZipWriter writer(draft);
  for (const auto& [name, file] : entries)
    writer.add(fs::path(folder) / name, file.content.text(), file.executable);
  writer.close();
  job::Blob::ofFile(draft).saveAs(zip);
}

ZipEntry entryOfFile(const fs::path& file) {
  return {job::Blob::ofFile(file),
          (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

ZipEntries packageFiles(const package::Problem& problem, const fs::path& zip) {
  std::vector<fs::path> files = package::filesUnder(problem.root);
  if (fs::exists(problem.root / ".timelimit")) files.push_back(problem.root / ".timelimit");
  ZipEntries entries;
  for (const fs::path& file : files) {
    const fs::path name = file.lexically_relative(problem.root);
    const bool isEarlierExport =
        !name.has_parent_path() && (name.extension() == ".zip" || name.extension() == ".kpp");
    if (std::error_code missing; isEarlierExport || fs::equivalent(file, zip, missing)) continue;
    entries[name] = entryOfFile(file);
  }
  for (const package::TestCase& test : problem.tests) {
    if (test.input != test.storedInput) entries["data/" + test.name + ".in"] = entryOfFile(test.input);
    if (test.answer != test.storedAnswer) entries["data/" + test.name + ".ans"] = entryOfFile(test.answer);
  }
  return entries;
}

std::string quotedForYaml(const std::string& text) {
  return "'" + replaced(printableLine(text), "'", "''") + "'";
}

std::string metadataOfBareFolder(const package::Problem& problem) {
  const package::ProblemLimits& limits = problem.limits;
  const double seconds = limits.timeSeconds.value_or(1);
  return fmt::format(
      "problem_format_version: 2025-09\ntype: scoring\nname: {}\nuuid: {}\nallow_file_writing: true\n"
      "limits:\n  time_limit: {}\n  time_resolution: {}\n  memory: {}\n  output: {}\n",
      quotedForYaml(problem.titles.contains("en") ? problem.titles.at("en") : problem.name), randomUuid(),
      seconds, seconds == std::floor(seconds) ? 1 : seconds, limits.memoryBytes / kMiB,
      (limits.outputBytes + kMiB - 1) / kMiB);
}

/// A package's samples earn no points, so every test goes to data/secret. Numbers keep their order.
ZipEntries bareFolderFiles(const package::Problem& problem) {
  ZipEntries entries{{"problem.yaml", {job::Blob(metadataOfBareFolder(problem))}}};
  const std::size_t width = std::to_string(problem.tests.size()).size();
  std::size_t number = 0;
  for (const package::TestCase& test : problem.tests) {
    std::string name = fmt::format("{:0{}}", ++number, width);
    if (const std::string full = name + "-" + replaced(test.name, "/", "-");
        package::isPackageName(full + ".yaml"))
      name = full;
    entries["data/secret/" + name + ".in"] = {job::Blob::ofFile(test.input)};
    entries["data/secret/" + name + ".ans"] = {job::Blob::ofFile(test.answer)};
    if (!test.secret) entries["data/secret/" + name + ".yaml"] = {job::Blob("full_feedback: true\n")};
  }
  std::vector<std::string> args = problem.groups[0].defaults.checkerArgs;
  for (std::string& arg : args) arg = quotedForYaml(arg);
  if (!args.empty()) {
    entries["data/secret/test_group.yaml"] = {
        job::Blob(fmt::format("output_validator_args: [{}]\n", joined(args, ", ")))};
  }
  const auto addProgram = [&](const std::string& folder, const package::PackageProgram& program) {
    for (const SourceFile& file : package::readProgram(problem, program)) {
      entries[folder + file.name] = {job::Blob(file.text), file.name == "build" || file.name == "run"};
    }
  };
  for (const package::Checker& checker : problem.checkers) addProgram("output_validator/", checker.program);
  if (problem.reference) addProgram("submissions/accepted/reference/", *problem.reference);
  return entries;
}

}  // namespace

ExportResult exportProblem(const package::Problem& problem, const fs::path& zip) {
  const std::string extension = lowerAscii(zip.extension().string());
  if ((extension != ".zip" && extension != ".kpp") || fs::is_directory(zip)) {
    throw OperatorError("{}: expected the name of a file that ends in .zip or .kpp", zip.string());
  }
  if (std::error_code missing; fs::equivalent(problem.origin, zip, missing)) {
    throw OperatorError("{}: is the problem itself; name another file", zip.string());
  }
  const bool bare = problem.format == package::Format::Bare;
  if (!bare && !package::isKattisPackage(problem))
    throw OperatorError("{}: this format cannot be exported", problem.origin.string());
  const ZipEntries entries = bare ? bareFolderFiles(problem) : packageFiles(problem, zip);
  writeZip(zip, zip.stem().string(), entries);

  ExportResult result{entries.size()};
  if (bare) result.warnings.emplace_back("other judges may also want a statement and an input validator");
  if (zip.stem().string().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") != std::string::npos) {
    result.warnings.push_back(zip.string() +
                              ": other judges may want a name of only lower-case letters and digits");
  }
  for (const package::Checker& checker : problem.checkers) {
    if (checker.protocol != package::CheckerProtocol::Testlib) continue;
    result.warnings.push_back(checker.program.name + " follows testlib's conventions, which Kattis does not");
  }
  return result;
}

}  // namespace judge::authoring
