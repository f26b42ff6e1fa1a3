#include "intake/file_kinds.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/words.hpp"

namespace judge::intake {

bool isClutter(const std::string& name) {
  static const WordSet names =
      wordSet("__macosx __pycache__ cmakefiles node_modules venv ipch thumbs.db desktop.ini");
  static const WordSet extensions = wordSet(
      ".dsym .xcodeproj .xcworkspace .tlog .sdf .opensdf .opendb .ncb .suo .ipch .pch .gch .pdb .idb .ilk "
      ".swp");
  const std::string lower = lowerAscii(name);
  return lower.starts_with('.') || lower.starts_with("~$") || lower.starts_with("cmake-build-") ||
         lower.ends_with(".vc.db") || names.contains(lower) || extensions.contains(extensionOf(lower));
}

bool isProjectPart(const std::string& name) {
  static const WordSet names =
      wordSet("src source include lib test tests doc docs bin obj build out debug release x64 x86 win32");
  return names.contains(lowerAscii(name));
}

bool isSourceName(const std::string& name, const std::vector<std::string>& sourceExtensions) {
  return std::ranges::count(sourceExtensions, lowerAscii(extensionOf(name))) > 0;
}

std::string sourceName(const std::string& name, const std::vector<std::string>& sourceExtensions) {
  return lowerAscii(extensionOf(name)) == ".txt" && isSourceName(stemOf(name), sourceExtensions)
             ? stemOf(name)
             : name;
}

FileKind kindOfFile(const std::string& name, const std::vector<std::string>& sourceExtensions) {
  static const WordSet headers = wordSet(".h .hh .hpp .hxx .h++ .inc .inl .ipp .tpp");
  static const WordSet projectExtensions = wordSet(
      ".sln .slnx .vcxproj .vcproj .filters .user .dsp .dsw .opt .plg .aps .rc .recipe .lastbuildstate "
      ".manifest .cbp .depend .layout .workspace .dev .win .iml .pro .code-workspace .cmake .ninja "
      ".exe .o .obj .d .a .lib .dll .so .class .pyc .log .bak .tmp");
  static const WordSet projectNames = wordSet("makefile cmakelists.txt cmakecache.txt a.out pom.xml");
  static const WordSet projectStems = wordSet("readme license licence");
  const std::string lower = lowerAscii(name);
  const std::string extension = extensionOf(lower);
  if (headers.contains(extension)) return FileKind::Header;
  if (isSourceName(sourceName(name, sourceExtensions), sourceExtensions)) return FileKind::Source;
  const bool isProject = projectExtensions.contains(extension) || projectNames.contains(lower) ||
                         projectStems.contains(stemOf(lower)) || lower.ends_with('~');
  return isProject ? FileKind::Project : FileKind::Other;
}

}  // namespace judge::intake
