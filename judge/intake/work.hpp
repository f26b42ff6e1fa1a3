#pragma once

#include "intake/handed_files.hpp"
#include "intake/problem_index.hpp"

namespace judge::intake {

/// Finds one student's answer to each problem among `files`, and adds to `found` what becomes of every file.
void addWork(const Student& student, const std::vector<HandedFile>& files, const ProblemIndex& problems,
             Class& found);

}  // namespace judge::intake
