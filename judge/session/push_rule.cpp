#include "session/push_rule.hpp"

#include <algorithm>

#include "report/wording.hpp"

namespace judge::session {

std::string heldValueOf(const lms::SiteMark& held, store::SentPart::Kind kind) {
  constexpr int kDecimalsOnSites = 5;
  if (kind == store::SentPart::Points)
    return held.points ? report::decimalText(*held.points, kDecimalsOnSites) : "";
  return kind == store::SentPart::Comment ? held.comment : held.page;
}

bool hasArrived(const store::SentPart& part, const WantedMark& wanted, const lms::SiteMark& held) {
  return heldValueOf(held, part.kind) == part.value &&
         !(part.kind == store::SentPart::Points && wanted.settlesLateness && held.deducted > 0);
}

PushStep::PushStep(const WantedMark& wanted, const lms::SiteMark& held,
                   const std::vector<store::SentPart>& sent, bool overwrites) {
  for (const store::SentPart& part : wanted.parts) {
    if (held.hidesFeedback && part.kind != store::SentPart::Points) continue;
    const std::string value = heldValueOf(held, part.kind);
    const auto isHeld = [&](const store::SentPart& each) {
      return each.kind == part.kind && each.value == value;
    };
    const auto saysTheSame = [&](const store::SentPart& each) {
      return isHeld(each) && !part.basis.empty() && each.basis == part.basis;
    };
    if (hasArrived(part, wanted, held) || std::ranges::any_of(sent, saysTheSame)) continue;
    const bool isOurs = value.empty() || std::ranges::any_of(sent, isHeld);
    if (!isOurs && part.value.empty()) continue;
    if (!isOurs) (overwrites ? overwritten : kept).push_back(part.kind);
    if (isOurs || overwrites) toSend.push_back(part);
  }
  if (keepsPoints()) toSend.clear();
}

bool PushStep::keepsPoints() const {
  return std::ranges::count(kept, store::SentPart::Points) > 0;
}

}  // namespace judge::session
