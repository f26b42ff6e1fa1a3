#pragma once

#include "intake/handed_files.hpp"
#include "intake/problem_index.hpp"

namespace judge::intake {

/// By problem, the name or the end of the path of the file that the teacher says is the answer.
using ChosenFiles = std::map<std::string, std::string>;

/// Finds one student's attempts at each problem among `files`, and adds to `found` what becomes of every
/// file. A choice that fits no program, or several, is an OperatorError with only the cause.
void addWork(const Student& student, const std::vector<HandedFile>& files, const ProblemIndex& problems,
             Class& found, const ChosenFiles& chosen = {});

}  // namespace judge::intake
