#include <algorithm>

#include "package/scoring.hpp"

namespace judge::package {
namespace {

/// What the credits before one test already decide about the groups.
class Outlook {
 public:
  Outlook(const Problem& problem, const std::vector<TestCredit>& credits, std::size_t test)
      : problem_(problem), credits_(credits), test_(test), known_(problem.groups.size()) {
    foresee(0);
  }

  bool testMatters() const {
    TestGroup::Member member{false, test_};
    for (std::size_t index = problem_.tests[test_].group;; index = problem_.groups[index].parent) {
      if (isNeverReached(problem_.groups[index], member)) return false;
      if (isSettled(index) && !isAwaitedOutside(problem_.groups[index])) return false;
      if (index == 0) return true;
      member = {true, index};
    }
  }

 private:
  struct Known {
    bool rejected = false;
    bool zero = false;
  };

  bool isLegacy() const { return problem_.scoring == Scoring::LegacyGrader; }

  Known knownOf(const TestGroup::Member& member) const {
    if (member.isGroup) return known_[member.index];
    const TestCredit::State state =
        member.index < test_ ? credits_[member.index].state : TestCredit::State::Unknown;
    const bool failed = state == TestCredit::State::Failed || state == TestCredit::State::Skipped;
    return {failed, failed};
  }

  bool isIgnoredSample(const TestGroup::Member& member) const {
    const TestGroup& root = problem_.groups[0];
    return member.isGroup && root.ignoresSample && !root.stopsAtRejection &&
           problem_.groups[member.index].name == "sample";
  }

  void foresee(std::size_t index) {
    const TestGroup& group = problem_.groups[index];
    std::vector<Known> members;
    for (const TestGroup::Member& member : group.members) {
      if (member.isGroup) foresee(member.index);
      const bool isEmpty = member.isGroup && problem_.groups[member.index].tests.empty();
      if (!isEmpty && !isIgnoredSample(member)) members.push_back(knownOf(member));
    }
    const auto isRejected = [](const Known& member) { return member.rejected; };
    const auto isZero = [](const Known& member) { return member.zero; };
    Known& known = known_[index];
    known.rejected = !group.alwaysAccepted && std::any_of(members.begin(), members.end(), isRejected);
    if (known.rejected && group.acceptedIfAny) {
      known.rejected = group.stopsAtRejection ? members[0].rejected && !group.ignoresSample
                                              : std::all_of(members.begin(), members.end(), isRejected);
    }
    if (isLegacy()) {
      known.zero = known.rejected;
      return;
    }
    known.zero =
        group.maxScore == 0.0 || (group.aggregation == Aggregation::PassFail && known.rejected) ||
        (group.aggregation == Aggregation::Min && std::any_of(members.begin(), members.end(), isZero));
    for (const std::size_t required : group.requiredGroups) {
      if (known_[required].rejected) known = {true, true};
    }
  }

  bool isNeverReached(const TestGroup& group, const TestGroup::Member& wanted) const {
    if (!group.stopsAtRejection) return false;
    for (const TestGroup::Member& member : group.members) {
      if (member.isGroup == wanted.isGroup && member.index == wanted.index) break;
      if (knownOf(member).rejected) return true;
    }
    return false;
  }

  /// Whether nothing in the group can change what the groups above it make of it.
  bool isSettled(std::size_t index) const {
    if (isIgnoredSample({true, index})) return true;
    if (!known_[index].zero) return false;
    bool verdictCounts = false;
    for (std::size_t above = index; above != 0;) {
      above = problem_.groups[above].parent;
      verdictCounts = verdictCounts || problem_.groups[above].aggregation == Aggregation::PassFail;
    }
    return known_[index].rejected || !verdictCounts;
  }

  static bool holds(const TestGroup& group, std::size_t test) {
    return !group.tests.empty() && group.tests.front() <= test && test <= group.tests.back();
  }

  /// Whether a group outside `settled` still depends on the test through `require_pass`.
  bool isAwaitedOutside(const TestGroup& settled) const {
    for (const TestGroup& dependent : problem_.groups) {
      if (dependent.tests.empty() || holds(settled, dependent.tests.front())) continue;
      for (const std::size_t required : dependent.requiredGroups) {
        if (holds(problem_.groups[required], test_) && !known_[required].rejected) return true;
      }
    }
    return false;
  }

  const Problem& problem_;
  const std::vector<TestCredit>& credits_;
  std::size_t test_;
  std::vector<Known> known_;
};

}  // namespace

bool canChangeScore(const Problem& problem, const std::vector<TestCredit>& credits, std::size_t index) {
  return Outlook(problem, credits, index).testMatters();
}

}  // namespace judge::package
