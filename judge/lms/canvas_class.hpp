#pragma once

#include "lms/canvas_api.hpp"

namespace judge::lms {

/// What reading the class and giving marks need to know of an assignment on Canvas.
struct CanvasAssignment {
  std::string coursePath;
  std::string path;
  std::string groupSet;  ///< The id of the set of groups that hand in, or empty.
  bool isBlind = false;
  bool marksGroupsAsOne = false;
  bool hasClosedPeriod = false;  ///< For some student at least.
};

SiteClass readCanvasClass(CanvasApi& api, const CanvasAssignment& assignment,
                          const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace judge::lms
