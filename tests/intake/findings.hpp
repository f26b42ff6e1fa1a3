#pragma once

#include "intake/class.hpp"
#include "support/packing.hpp"
#include "support/support.hpp"

namespace judge::intake {

using Files = std::map<std::string, std::string>;

/// Two programs that differ.
inline const std::string kFirst = "int main() { return 0; }\n";
inline const std::string kSecond = "int main() { return 1; }\n";

/// For the problems that `problems` lists, as in "sum max=largest=最大".
IntakeRules rulesFor(const std::string& problems);

/// Writes a tree in which content that starts with "-> " makes a link.
void writeClass(const fs::path& folder, const Files& files);

/// One line for each student, such as "key#id sum:main.c+util.h max:?", where "?" is undecided; then "!path"
/// for each unmatched file.
std::string findingsIn(const Class& found);

struct ClassCase {
  std::string what;
  std::string problems;
  Files files;
  std::string findings;
};

/// Checks each class as a folder, and as a zip.
void expectFindings(const std::vector<ClassCase>& cases, const std::string& encoding = "");

}  // namespace judge::intake
