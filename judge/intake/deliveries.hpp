#pragma once

#include "intake/class.hpp"

namespace judge::intake {

/// Finds the programs in hand-ins whose authors and times are known. `students` have unique keys, and the
/// deliveries of each come oldest first. Files that are not graded are listed from the newest alone.
/// `named` has, by their folders, the problems that deliveries are named after.
Class readDeliveries(const std::vector<Student>& students, const std::vector<Delivery>& deliveries,
                     const IntakeRules& rules, const std::map<fs::path, std::string>& named = {});

}  // namespace judge::intake
