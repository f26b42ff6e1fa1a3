#pragma once

#include "grading/test_kinds.hpp"
#include "grading/unit_driver.hpp"

// Each unit test first runs in a process of its own, which gives it its own limits and keeps a crash from
// costing others. But a framework runs all tests in one process, where one sees what another left behind. So
// those that came to their end run once more, together, and that run decides.

namespace judge::grading {

/// Tests for one process. It decides only those that run in the same build as `host`.
struct UnitGroup {
  const package::UnitCase* host;
  UnitCases units;
  std::vector<std::size_t> indices;  ///< Of `units`, among all tests.
};

/// The groups of two or more among the tests that take part.
std::vector<UnitGroup> groupsOf(const std::vector<package::TestCase>& tests,
                                const std::vector<bool>& takePart);

/// What a run of several tests gives each of those that it decides, by index. `context` is that of any test.
std::map<std::size_t, Judged> runTogether(const UnitGroup& group, const TestContext& context);

/// What each test of a group would get alone, if one quick run of them all can tell: the driver saw each test
/// start from the same state, and together they kept to the limits of one. Then that run decides too.
std::optional<std::map<std::size_t, Judged>> runAsIfAlone(const UnitGroup& group, const TestContext& context);

}  // namespace judge::grading
