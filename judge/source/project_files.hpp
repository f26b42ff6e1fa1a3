#pragma once

#include "base/source_file.hpp"
#include "base/words.hpp"
#include "model/submission.hpp"

// What a file is to a build tool.

namespace judge::source {

/// Whether `tool` starts from a file of this name. Any tool's file may be where a command starts.
bool startsBuild(const std::string& name, BuildRecipe::Tool tool = BuildRecipe::Tool::Command);

/// Whether it is a Makefile or a CMakeLists.txt, or a part of one.
bool isBuildFile(const std::string& name);

/// Whether it is source in no language of the table, such as assembly or a grammar.
bool isOtherBuildInput(const std::string& name);

/// Whether this name is that of version control, or of a cache that nobody means to hand over. No name that a
/// student could have belongs here.
bool isToolsOwn(const std::string& name);

/// How much of a file isBuildProduct() needs.
constexpr std::size_t kBytesThatShowProduct = 256;

/// Whether a compiler, a linker or CMake made the file, on any system. `start` is how it begins.
bool isBuildProduct(const std::string& name, std::string_view start);

/// In lower case, what may name a file or a folder in a build file or a command, also without its extension.
WordSet wordsOfBuild(const std::string& text);

/// In the layout of Maven and Gradle, the path by which a program asks for this resource; else nothing.
std::string resourceNameOf(const std::string& path);

}  // namespace judge::source
