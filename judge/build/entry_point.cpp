#include "build/entry_point.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::build {
namespace {

bool isJavaLetter(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
}

/// Where the comment, literal, word or single character at `at` ends.
std::size_t javaTokenEnd(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return std::min(text.find('\n', at), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size()) + 2;
  if (rest[0] == '"' || rest[0] == '\'') {
    const std::string_view quote = rest.substr(0, rest.starts_with(R"(""")") ? 3 : 1);
    at += quote.size();
    while (at < text.size() && !text.substr(at).starts_with(quote)) at += text[at] == '\\' ? 2 : 1;
    return at + quote.size();
  }
  return at +
         std::max<std::size_t>(1, std::find_if_not(rest.begin(), rest.end(), isJavaLetter) - rest.begin());
}

std::string publicJavaClass(std::string_view text) {
  int depth = 0;
  bool isPublic = false;
  bool nameIsNext = false;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = javaTokenEnd(text, at);
    const std::string_view token = text.substr(at, end - at);
    depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    if (depth != 0 || !isJavaLetter(token[0])) continue;
    if (nameIsNext) return std::string(token);
    isPublic = isPublic || token == "public";
    nameIsNext =
        isPublic && (token == "class" || token == "interface" || token == "enum" || token == "record");
  }
  return "";
}

/// `candidates` hold each entry point's short name, in lower case.
std::string chooseEntryPoint(const std::map<std::string, std::string>& candidates,
                             const BuildRequest& request) {
  std::vector<std::string> all;
  all.reserve(candidates.size());
  for (const auto& [entry, shortName] : candidates) all.push_back(entry);
  if (all.size() <= 1) return all.empty() ? "" : all[0];
  std::vector<std::string> preferred{"__main__", "main", lowerAscii(request.likelyName)};
  // A Java file has the name of its public class by now.
  if (request.files.size() == 1)
    preferred.push_back(lowerAscii(fs::path(request.files[0].name).stem().string()));
  for (const std::string& wanted : preferred) {
    std::vector<std::string> named = all;
    std::erase_if(named, [&](const std::string& entry) { return candidates.at(entry) != wanted; });
    if (named.size() == 1) return named[0];
  }
  // A library that the problem includes is not where a submission starts, even if it is never imported.
  std::vector<std::string> submitted = all;
  for (const SourceFile& included : request.workingFiles) {
    const std::string shortName = lowerAscii(fs::path(included.name).stem().string());
    std::erase_if(submitted, [&](const std::string& entry) { return candidates.at(entry) == shortName; });
  }
  if (submitted.size() == 1) return submitted[0];
  throw JudgeError("the program could start in any of {}; name one of them Main",
                   printableLine(shortened(joined(all, ", "), 200)));
}

bool isImported(const std::string& module, const SourceFiles& files) {
  for (const SourceFile& file : files) {
    for (const std::string& line : splitLines(file.text)) {
      const auto words = splitWords(replaced(replaced(line, ",", " "), ".", " "));
      const bool imports = !words.empty() && (words[0] == "import" || words[0] == "from");
      if (imports && fs::path(file.name).stem() != module &&
          std::count(words.begin(), words.end(), module) > 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::map<std::string, std::string> nameJavaFilesAfterClasses(SourceFiles& files) {
  constexpr std::size_t kLongestClassName = 200;
  std::map<std::string, std::string> oldNames;
  for (SourceFile& file : files) {
    fs::path path = file.name;
    if (lowerAscii(path.extension().string()) != ".java") continue;
    const std::string name = publicJavaClass(file.text);
    path.replace_filename((name.empty() ? path.stem().string() : name.substr(0, kLongestClassName)) +
                          ".java");
    if (std::any_of(files.begin(), files.end(),
                    [&](const SourceFile& other) { return other.name == path; })) {
      continue;
    }
    oldNames[path] = std::exchange(file.name, path);
  }
  return oldNames;
}

std::string mainClassOf(const BuildRequest& request, const job::Blobs& built) {
  using std::string_view_literals::operator""sv;
  if (!request.entryPoint.empty()) return request.entryPoint;
  std::map<std::string, std::string> candidates;
  for (const auto& [name, blob] : built) {
    fs::path path = name;
    if (path.extension() != ".class" || !isJavaLetter(name[0])) continue;
    // A class with a main method holds both of these in its constant pool.
    const std::string bytes = blob.text();
    if (bytes.find("\1\0\4main"sv) == std::string::npos) continue;
    if (bytes.find("([Ljava/lang/String;)V") == std::string::npos) continue;
    // So does a class that is declared inside one, to name the method around it.
    if (bytes.find("\1\0\17EnclosingMethod"sv) != std::string::npos) continue;
    candidates[replaced(path.replace_extension(), "/", ".")] = lowerAscii(fs::path(name).stem().string());
  }
  return chooseEntryPoint(candidates, request);
}

std::string mainFileOf(const BuildRequest& request) {
  if (!request.entryPoint.empty()) return request.entryPoint;
  const std::vector<std::string> sources = request.language->sourcesAmong(request.files);
  std::map<std::string, std::string> all;
  std::map<std::string, std::string> notImported;
  for (const std::string& name : sources) {
    const std::string stem = fs::path(name).stem();
    all[name] = lowerAscii(stem);
    if (sources.size() > 1 && stem != "__init__" && !isImported(stem, request.files))
      notImported[name] = all[name];
  }
  return chooseEntryPoint(notImported.empty() ? all : notImported, request);
}

}  // namespace judge::build
