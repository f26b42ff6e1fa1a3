#pragma once

#include "support/support.hpp"

namespace judge::cluster {

/// Every file under a folder, by its path there.
inline std::map<std::string, std::string> treeOf(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = readFile(entry);
  }
  return files;
}

/// Two problems and six submissions, with missing work and a stray file.
inline void addSmallClass(const Course& course) {
  course.addSumProblem("sum");
  course.addSumProblem("total");
  course.write({{"submissions/correct/sum.c", sumProgram()},
                {"submissions/correct/total.c", sumProgram()},
                {"submissions/multiplies/sum.c", sumProgram("a * b")},
                {"submissions/multiplies/total.c", sumProgram("a * b")},
                {"submissions/语法 错误/sum.c", "int main( {\n"},
                {"submissions/语法 错误/total.c", sumProgram()},
                {"submissions/stray-file/notes.txt", "later\n"}});
}

inline std::vector<std::string> operator+(std::vector<std::string> first,
                                          const std::vector<std::string>& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

/// Whether the command ended with `exitCode`, and said `text` on stderr.
inline testing::AssertionResult ended(const CommandResult& run, int exitCode = 0,
                                      const std::string& text = "") {
  if (run.exitCode == exitCode && run.err.find(text) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit code " << run.exitCode << "\n" << run.out << run.err;
}

}  // namespace judge::cluster
