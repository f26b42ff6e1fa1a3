#include "explain/finding.hpp"

#include "base/text.hpp"
#include "source/lexer.hpp"
#include "source/notebook_module.hpp"

namespace judge::explain {

OwnSources::OwnSources(const grading::Graded& graded) {
  for (const SourceFile& file : graded.verdict.sources) {
    lines_[file.name] = splitLines(source::viewOf(file.text, source::syntaxOf(file.name)).text);
    filesByBuiltName_[file.name] = file.name;
    std::vector<source::Cell>& cells = cells_[file.name];
    if (!source::holdsCells(file)) continue;
    for (const source::Cell& cell : source::cellsOf(file.text))
      cells.push_back({cell.number, cell.headingLine});
  }
  for (const SourceFile& included : graded.request.workingFiles) filesByBuiltName_.erase(included.name);
  for (const auto& [built, submitted] : graded.request.submittedNames) {
    if (lines_.contains(submitted)) filesByBuiltName_[built] = submitted;
  }
}

std::optional<Place> OwnSources::placeOf(const Place& named) const {
  const std::string normal = "/" + fs::path(named.file).lexically_normal().string();
  if (normal.starts_with("//usr/") || normal.starts_with("/../")) return std::nullopt;
  std::string built;
  for (const auto& [name, file] : filesByBuiltName_) {
    // A Java stack trace has no folders.
    const bool matches = normal.ends_with("/" + name) || (name.ends_with(".java") && name.ends_with(normal));
    if (matches && name.size() > built.size()) built = name;
  }
  if (built.empty()) return std::nullopt;
  const std::string& file = filesByBuiltName_.at(built);
  if (named.line < 1 || named.line > std::ssize(lines_.at(file))) return std::nullopt;
  return placeAt(file, named.line);
}

Place OwnSources::placeAt(const std::string& file, int line) const {
  return source::placeIn(file, cells_.at(file), line);
}

std::string OwnSources::codeAt(const std::string& file, int line) const {
  const std::vector<std::string>& lines = lines_.at(file);
  return line >= 1 && line <= std::ssize(lines) ? lines[line - 1] : "";
}

std::optional<build::BuildRequest> withLineChanged(build::BuildRequest request, const Place& place,
                                                   const std::function<std::string(std::string)>& change) {
  for (SourceFile& file : request.files) {
    const auto renamed = request.submittedNames.find(file.name);
    const bool isTheProblems = hasFile(request.workingFiles, file.name);
    if (isTheProblems ||
        (renamed != request.submittedNames.end() ? renamed->second : file.name) != place.file)
      continue;
    std::vector<std::string> lines = splitLines(file.text);
    // Adapting a source to this machine can put lines above it.
    const auto renumbering = std::find(lines.begin(), lines.end(), "#line 1");
    const std::size_t index =
        (renumbering == lines.end() ? 0 : renumbering - lines.begin() + 1) + place.line - 1;
    if (index >= lines.size()) break;
    const std::string changed = hasFile(request.notebooks, place.file)
                                    ? source::changedModuleLine(lines[index], change)
                                    : change(lines[index]);
    if (changed == lines[index]) break;
    lines[index] = changed;
    file.text = joined(lines, "\n") + "\n";
    return request;
  }
  return std::nullopt;
}

}  // namespace judge::explain
