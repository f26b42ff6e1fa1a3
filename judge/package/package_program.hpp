#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace judge::package {

/// A program that a package brings: a file or a folder.
struct PackageProgram {
  std::string name;  ///< Relative to the package, such as "submissions/accepted/bfs.cpp".
  fs::path path;
  std::string language;    ///< A Kattis language code, if the package states one.
  std::string entryPoint;  ///< If the package states one.
  /// Files from beside a single source that it needs, such as testlib.h.
  std::vector<fs::path> companions;
  std::vector<std::string> flags;  ///< For the compiler, if it is in C or C++.
};

/// How a checker is called and how it answers. All but the first accept by exiting with 0.
enum class CheckerProtocol { Kattis, Testlib, Hustoj, Qingdao, Dmoj, Coci, Peg };

/// In a checker's arguments, these stand for the paths of a test's files.
inline const std::string kInputArgument = "{input_file}";
inline const std::string kOutputArgument = "{output_file}";
inline const std::string kAnswerArgument = "{answer_file}";

struct Checker {
  PackageProgram program;
  CheckerProtocol protocol = CheckerProtocol::Kattis;
  std::optional<std::vector<std::string>> ownArguments;  ///< In place of its protocol's.
  bool unbuffered = false;                               ///< An interactor that need not flush.
  bool seesRuns = false;  ///< DMOJ's: it is told of the submission and its run, even of one that failed.

  /// Kattis's protocol adds the feedback folder, and gives the output on stdin.
  std::vector<std::string> arguments() const {
    if (ownArguments) return *ownArguments;
    if (protocol == CheckerProtocol::Kattis) return {kInputArgument, kAnswerArgument};
    if (protocol == CheckerProtocol::Hustoj) return {kInputArgument, kAnswerArgument, kOutputArgument};
    if (protocol == CheckerProtocol::Qingdao) return {kInputArgument, kOutputArgument};
    if (protocol == CheckerProtocol::Peg) return {kAnswerArgument, kOutputArgument, kInputArgument};
    return {kInputArgument, kOutputArgument, kAnswerArgument};
  }
};

}  // namespace judge::package
