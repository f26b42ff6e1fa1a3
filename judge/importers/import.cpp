#include "importers/import.hpp"

#include "importers/format.hpp"
#include "importers/tree.hpp"
#include "package/reading.hpp"

namespace judge::importers {
namespace {

/// The first that recognises a source converts it.
const std::vector<const Format*> kFormats{
    &kCodeRunner, &kVpl, &kFps, &kGradescope, &kClassroom, &kOstep,
};

fs::path belowWrappers(fs::path folder) {
  while (!fs::exists(folder / ".github")) {
    const std::vector<fs::path> entries = package::entriesWithoutClutter(folder);
    if (entries.size() != 1 || !fs::is_directory(fs::symlink_status(entries[0]))) break;
    folder = entries[0];
  }
  return folder;
}

Source openSource(const fs::path& path, const fs::path& unpackInto, const std::string& encoding) {
  if (!fs::exists(path)) throw OperatorError("{}: no such file or folder", path);
  Source source{.named = path, .root = path, .encoding = encoding};
  if (!fs::is_directory(path)) {
    source.isZip = lowerExtension(path) == ".zip";
    source.isFile = !source.isZip;
  }
  if (source.isFile) {
    source.root = fs::absolute(path).parent_path();
    source.files = {path};
    return source;
  }
  if (source.isZip) {
    fs::create_directory(unpackInto);
    unpackArchive(path, unpackInto, package::kPackageArchiveLimits, {.encoding = encoding});
    source.root = belowWrappers(unpackInto);
  }
  for (const fs::path& file : readTree(source.root).files) {
    if (std::none_of(file.begin(), file.end(), package::isClutter))
      source.files.push_back(source.root / file);
  }
  return source;
}

Import convertSource(const Format& format, const Source& source, const fs::path& made, const fs::path& out) {
  Output output(made);
  format.convert(source, output);
  if (output.count() == 0) throw OperatorError("{}: holds no problem", source.named);
  Import result = output.result();
  for (fs::path& problem : result.problems) {
    const fs::path copy = output.count() == 1 ? out : out / problem.filename();
    copyTree(problem, readTree(problem), copy);
    problem = copy;
  }
  return result;
}

Import copyProblem(const Source& source, const fs::path& out) {
  const bool isMainFile =
      source.isFile && isOneOf(source.named.filename().string(), {package::kDmojFile, package::kPolygonFile});
  if (source.isFile && !isMainFile && lowerExtension(source.named) != ".kpp")
    throw OperatorError("{}: is in no format that can be imported; `judge import --help` lists them",
                        source.named);
  const package::Problem problem =
      package::loadProblem(isMainFile ? source.root : source.named, source.encoding);
  const fs::path root = fs::canonical(problem.root);
  const std::vector<fs::path> files = package::filesUnder(problem.root);
  for (const fs::path& file : files) {
    if (!fs::exists(file) || !isWithin(fs::canonical(file), root))
      throw OperatorError("{}: a link to nothing in the problem; put a copy of the file in its place", file);
  }
  for (const fs::path& file : files) copyFile(file, out / file.lexically_relative(problem.root));
  return {{out}, problem.warnings};
}

}  // namespace

Import importProblems(const fs::path& path, const fs::path& out, const std::string& encoding) {
  requireNewOrEmptyFolder(out);
  const TempFolder scratch;
  const Source source = openSource(path, scratch.path() / "zip", encoding);
  for (const Format* format : kFormats) {
    if (format->recognises(source)) return convertSource(*format, source, scratch.path() / "made", out);
  }
  return copyProblem(source, out);
}

}  // namespace judge::importers
