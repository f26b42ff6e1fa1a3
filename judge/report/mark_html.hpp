#pragma once

#include <functional>

#include "model/mark.hpp"

namespace judge::report {

/// Where the name of a problem leads.
using ProblemLink = std::function<std::string(const std::string& problem)>;

/// How a student's total came about, line by line, with the teacher's comments. Without `link`, each problem
/// leads to pageAddress({{"problem", name}}) in the same page.
std::string markHtml(const Mark& mark, const std::string& language, const ProblemLink& link = {});

}  // namespace judge::report
