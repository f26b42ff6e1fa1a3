#include "authoring/export.hpp"

#include "authoring/kattis_package.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/zip_writer.hpp"
#include "package/layout.hpp"

namespace judge::authoring {
namespace {

Export packageAsItIs(const package::Problem& problem) {
  Export out{.tests = problem.tests.size()};
  std::vector<fs::path> files = package::filesUnder(problem.root);
  if (fs::exists(problem.root / ".timelimit")) files.push_back(problem.root / ".timelimit");
  for (const fs::path& file : files) {
    const fs::path name = file.lexically_relative(problem.root);
    const bool isEarlierExport =
        !name.has_parent_path() && (name.extension() == ".zip" || name.extension() == ".kpp");
    if (!isEarlierExport) out.addFile(name, file);
  }
  for (const package::TestCase& test : problem.tests) {
    if (!test.traits().isFilePair) continue;
    if (test.input != test.storedInput) out.addFile("data/" + test.name + ".in", test.input);
    if (test.answer != test.storedAnswer) out.addFile("data/" + test.name + ".ans", test.answer);
  }
  for (const package::Checker& checker : problem.checkers) {
    if (checker.protocol == package::CheckerProtocol::Testlib)
      out.warnings.push_back(checker.program.name + " follows testlib's conventions, which Kattis does not");
  }
  if (problem.rules.file.empty()) return out;
  for (const fs::path& file : problem.rules.namedFiles) {
    if (!isWithin(file, problem.root))
      throw OperatorError("{}: lies outside the problem, so its export would lack it; link to it from inside",
                          file);
  }
  std::vector<std::string> keys;
  const Yaml rules = Yaml::load(problem.rules.file, problem.encoding);
  for (const auto& [key, value] : rules.entries()) keys.push_back(key);
  out.warnings.push_back(
      fmt::format("Kattis tools do not read grading.yaml, which sets {}", joined(keys, ", ")));
  return out;
}

}  // namespace

void Export::add(const std::string& name, std::string text) {
  files[name] = {job::Blob(std::move(text))};
}

void Export::addFile(const std::string& name, const fs::path& file) {
  files[name] = {job::Blob::ofFile(file),
                 (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

void Export::addProgram(const std::string& folder, const SourceFiles& program) {
  for (const SourceFile& file : program)
    files[folder + file.name] = {job::Blob(file.text), file.name == "build" || file.name == "run"};
}

Export exportPackage(const package::Problem& problem, ExportFormat format, const LazyProblem& prepared) {
  const bool isLegacyAlready = format == ExportFormat::Legacy && problem.format == package::Format::Legacy;
  if (isLegacyAlready || (format == ExportFormat::Own && package::isKattisPackage(problem)))
    return packageAsItIs(problem);
  if (format == ExportFormat::Legacy && problem.scoring == package::Scoring::LegacyGrader)
    throw OperatorError("{}: has legacy scores already; set 'problem_format_version: legacy' in problem.yaml",
                        problem.origin);
  return asKattisPackage(problem, format, prepared);
}

void writeZip(const package::Problem& problem, const Export& exported, const fs::path& zip) {
  const std::string extension = lowerExtension(zip);
  if ((extension != ".zip" && extension != ".kpp") || fs::is_directory(zip)) {
    throw OperatorError("{}: expected the name of a file that ends in .zip or .kpp", zip);
  }
  if (std::error_code missing; fs::equivalent(problem.origin, zip, missing)) {
    throw OperatorError("{}: is the problem itself; name another file", zip);
  }
  const TempFolder scratch;
  const fs::path draft = scratch.path() / "draft.zip";
  ZipWriter writer(draft);
  for (const auto& [name, file] : exported.files)
    writer.add(zip.stem() / name, file.content.text(), file.executable);
  writer.close();
  job::Blob::ofFile(draft).saveAs(zip);
}

std::string yamlText(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool isControl = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    quoted += isControl               ? fmt::format("\\x{:02x}", static_cast<int>(c))
              : c == '"' || c == '\\' ? std::string{'\\', c}
                                      : std::string(1, c);
  }
  return quoted + '"';
}

std::string yamlList(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + yamlText(text);
  return "[" + list + "]";
}

}  // namespace judge::authoring
