#pragma once

#include "lms/site.hpp"
#include "store/sent_log.hpp"

// What a push may do for one student. It is pure.

namespace judge::session {

/// What the site should hold. A part that the site does not take is left out.
struct WantedMark {
  std::vector<store::SentPart> parts;
  bool settlesLateness = false;
};

/// A part on the site is ours if it is empty or we sent it, and otherwise a person's. Ours follows the mark.
/// A person's stays, unless we are told to overwrite it, and is never just erased. Where a person's points
/// stay and differ from ours, nothing is sent, since our comment and page would contradict them.
struct PushStep {
  PushStep(const WantedMark& wanted, const lms::SiteMark& held, const std::vector<store::SentPart>& sent,
           bool overwrites);

  std::vector<store::SentPart> toSend;
  std::vector<store::SentPart::Kind> kept;         ///< A person's, which stay.
  std::vector<store::SentPart::Kind> overwritten;  ///< A person's, among `toSend`.

  bool keepsPoints() const;
};

/// What the site holds of this kind, as a SentPart would have it.
std::string heldValueOf(const lms::SiteMark& held, store::SentPart::Kind kind);

/// Whether the site now holds this part as it was meant.
bool hasArrived(const store::SentPart& part, const WantedMark& wanted, const lms::SiteMark& held);

}  // namespace judge::session
