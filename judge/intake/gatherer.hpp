#pragma once

#include "intake/programs.hpp"

namespace judge::intake {

/// Gathers what a program needs from a student's files, as a compiler and a linker would.
class Gatherer {
 public:
  explicit Gatherer(const std::vector<NamedFile>& files);

  Program gather(const NamedFile& start) const;

 private:
  void addSource(const NamedFile& file);
  void link(Program& program, const NamedFile& user, WordSet& settled) const;

  std::map<std::string, Program> byName_;
  std::map<std::string, Program> bySymbol_;
  std::map<std::string, Program> byInclude_;
};

/// Whether the source `file` can be built with `start`: a program in C++ may have parts in C.
bool canJoin(const NamedFile& file, const NamedFile& start);

}  // namespace judge::intake
