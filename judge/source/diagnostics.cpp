#include "source/diagnostics.hpp"

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::source {
namespace {

Diagnostic::Level levelNamed(const std::string& word) {
  if (word.empty()) return Diagnostic::Other;
  return word == "error" ? Diagnostic::Error : word == "note" ? Diagnostic::Note : Diagnostic::Warning;
}

std::optional<Diagnostic> diagnosticOn(const std::string& line, const Place& namedBefore) {
  static const Pattern placed(
      R"(^(?:In file included from |\S*\bld: )?((?:[^:]|:(?! )){1,1000}?):(\d{1,9})(?::\d+)?)"
      R"((?:[:,]$|: +(?:fatal )?(?:(error|warning|\w+Warning|note): )?(.*)))");
  static const Pattern error(R"((?i)error(?:\[\w+\])?: *(.*))");
  if (const auto match = placed.find(line)) {
    const std::vector<std::string>& parts = match->groups;
    return Diagnostic{levelNamed(parts[3]), {parts[1], std::stoi(parts[2])}, parts[4]};
  }
  const auto match = error.find(line);
  return match ? std::optional(Diagnostic{Diagnostic::Error, namedBefore, match->groups[1]}) : std::nullopt;
}

}  // namespace

std::vector<Diagnostic> diagnosticsIn(std::string_view said) {
  // Python gives the place on a line before the error, and Rust on the line after it.
  static const Pattern placeAlone(R"re(^ +(?:File "|(--> ))(.+?)(?:", line |:)(\d{1,9}))re");
  std::vector<Diagnostic> diagnostics;
  Place namedBefore;
  bool continues = false;
  for (const std::string& line : splitLines(said)) {
    if (!line.starts_with(' ') && !line.starts_with('\t')) {
      const std::optional<Diagnostic> next = diagnosticOn(line, std::exchange(namedBefore, {}));
      continues = next.has_value();
      if (next) diagnostics.push_back(*next);
    } else if (const auto match = placeAlone.find(line)) {
      const bool isOfLast = !match->groups[1].empty() && continues && diagnostics.back().place.line == 0;
      (isOfLast ? diagnostics.back().place : namedBefore) = {match->groups[2], std::stoi(match->groups[3])};
    }
    continues = continues && !line.starts_with('\t');
    if (continues) diagnostics.back().text += line + "\n";
  }
  return diagnostics;
}

Diagnostic firstErrorIn(std::string_view said) {
  const std::vector<Diagnostic> diagnostics = diagnosticsIn(said);
  const auto error = std::ranges::find(diagnostics, Diagnostic::Error, &Diagnostic::level);
  return error != diagnostics.end() ? *error : Diagnostic();
}

std::vector<LinkError> linkErrorsIn(std::string_view said) {
  static const Pattern error(
      R"((?:undefined reference to|multiple definition of) [`'](.*?)'|(?:undefined|duplicate) symbol: (.*))");
  std::vector<LinkError> errors;
  for (const Pattern::Match& match : error.findAll(said))
    errors.push_back({match.groups[0].starts_with("undefined"), match.groups[1] + match.groups[2]});
  return errors;
}

const SourceFile* fileMeantBy(const std::string& path, const SourceFiles& files) {
  const std::string named = "/" + fs::path(path).lexically_normal().string();
  const auto sharedEnd = [&](const SourceFile& file) -> std::size_t {
    const std::string name = "/" + file.name;
    if (name == named) return std::string::npos;
    return named.ends_with(name) || name.ends_with(named) ? std::min(name.size(), named.size()) : 0;
  };
  const auto file = std::ranges::max_element(files, {}, sharedEnd);
  return file == files.end() || sharedEnd(*file) == 0 || path.starts_with("/usr/") ? nullptr : &*file;
}

}  // namespace judge::source
