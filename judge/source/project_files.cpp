#include "source/project_files.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/facts.hpp"

namespace judge::source {

bool startsBuild(const std::string& name, BuildRecipe::Tool tool) {
  const std::string lower = lowerAscii(name);
  return (tool != BuildRecipe::Tool::CMake && (lower == "makefile" || lower == "gnumakefile")) ||
         (tool != BuildRecipe::Tool::Make && lower == "cmakelists.txt");
}

bool isBuildFile(const std::string& name) {
  return startsBuild(includedFileName(name)) || isOneOf(lowerExtension(name), {".mk", ".make", ".cmake"});
}

bool isOtherBuildInput(const std::string& name) {
  static const WordSet extensions = wordSet(".s .asm .l .y .def .sh");
  return extensions.contains(lowerExtension(name));
}

bool isToolsOwn(const std::string& name) {
  static const WordSet names = wordSet(
      "__macosx __pycache__ cmakefiles node_modules site-packages thumbs.db desktop.ini .git .hg .svn .bzr "
      ".jj "
      ".ds_store .vs .vscode .idea .metadata .history .cache .ccls-cache .gradle .mypy_cache .pytest_cache "
      ".venv .ipynb_checkpoints .virtual_documents");
  static const WordSet extensions = wordSet(
      ".dsym .xcodeproj .xcworkspace .tlog .sdf .opensdf .opendb .ncb .suo .ipch .pch .gch .pdb .idb .ilk "
      ".swp");
  const std::string lower = lowerAscii(name);
  return lower.starts_with("._") || lower.starts_with(".#") || lower.starts_with("~$") ||
         lower.starts_with("cmake-build-") || lower.ends_with(".vc.db") || names.contains(lower) ||
         extensions.contains(extensionOf(lower));
}

bool isBuildProduct(const std::string& name, std::string_view start) {
  static const WordSet names = wordSet("cmakecache.txt cmake_install.cmake config.cache");
  static const WordSet binaries = wordSet(".o .obj .lib .dll .exe .pyc .gcda .gcno");
  // A compiler's list of dependencies holds the paths of its own machine's headers.
  static const Pattern dependencies(R"(\A\S+\.o\b.*:)");
  // ELF, archives, Mach-O, a class or a universal binary, and LLVM's bitcode.
  const auto magics = {"\177ELF",          "!<arch>\n",        "!<thin>\n", "\xCF\xFA\xED\xFE",
                       "\xCE\xFA\xED\xFE", "\xCA\xFE\xBA\xBE", "BC\xC0\xDE"};
  const std::string extension = lowerExtension(name);
  return names.contains(includedFileName(name)) ||
         std::ranges::any_of(magics, [&](const char* magic) { return start.starts_with(magic); }) ||
         (binaries.contains(extension) && start.find('\0') != std::string_view::npos) ||
         (extension == ".d" && dependencies.find(printable(start)));
}

WordSet wordsOfBuild(const std::string& text) {
  // Neither a comment nor a call, such as `project(`.
  static const Pattern word(R"(#.*|[\w.+-]++\(|(?:(?<![\w.+-])-[IL])?+([\w.+-]++))");
  WordSet words;
  for (const Pattern::Match& match : word.findAll(printable(text))) {
    const std::string lower = lowerAscii(match.groups[1]);
    words.insert({lower, stemOf(lower)});
  }
  words.erase("");
  return words;
}

std::string resourceNameOf(const std::string& path) {
  constexpr std::string_view kResources = "src/main/resources/";
  return path.starts_with(kResources) ? path.substr(kResources.size()) : "";
}

}  // namespace judge::source
