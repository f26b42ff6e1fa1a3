#pragma once

#include "git/repository.hpp"

// The lines in which git lists commits and files. Their dates and paths are the student's.

namespace judge::git {

struct TreeEntry {
  std::string mode;
  std::string id;
  std::int64_t bytes = 0;
  fs::path path;

  bool isFile() const { return mode.starts_with("100"); }
  bool isLink() const { return mode == "120000"; }
  bool isSubmodule() const { return mode == "160000"; }
};

/// From "ID TREE PARENT...,SECONDS +HHMM". A date that git cannot read is empty.
Commit commitIn(const std::string& line);

/// From "MODE TYPE ID SIZE\tPATH". A path that leads out of its folder is a JudgeError.
TreeEntry treeEntryIn(const std::string& record);

}  // namespace judge::git
