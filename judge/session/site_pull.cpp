#include "session/site_pull.hpp"

#include <algorithm>

#include "session/site_mirror.hpp"

namespace judge::session {
namespace {

class SiteFetcher {
 public:
  SiteFetcher(Session& session, const SiteCourse& course, const fs::path& data)
      : session_(session), course_(course), mirror_(data, course.address()) {}

  std::vector<Delivery> run() {
    const std::vector<lms::SiteHandIn> handIns = wanted();
    Stage fetching(session_.status, "Fetching", handIns.size());
    std::vector<Delivery> deliveries;
    for (const lms::SiteHandIn& handIn : handIns) {
      deliveries.push_back(deliveryOf(handIn));
      fetching.advance();
    }
    return deliveries;
  }

  std::vector<std::string> notes;
  std::vector<std::string> unfetched;

 private:
  /// Oldest first: what the site has, and what it had at earlier pulls. A draft stands in only for work that
  /// was never handed in, so that it does not matter whether a pull happened to see it.
  std::vector<lms::SiteHandIn> wanted() {
    std::map<std::string, lms::SiteHandIn> byOrigin;
    for (const lms::SiteHandIn& handIn : mirror_.handIns()) {
      if (!handIn.isDraft) byOrigin[handIn.origin] = handIn;
    }
    for (const lms::SiteHandIn& handIn : course_.listed().handIns) byOrigin[handIn.origin] = handIn;
    std::set<std::string> haveHandedIn;
    for (const auto& [origin, handIn] : byOrigin) {
      if (!handIn.isDraft) haveHandedIn.insert(course_.authorOf(handIn));
    }
    std::vector<lms::SiteHandIn> all;
    for (auto& [origin, handIn] : byOrigin) {
      const std::string author = course_.authorOf(handIn);
      if (author.empty()) continue;
      const bool counts = !handIn.isDraft || !haveHandedIn.contains(author);
      if (handIn.isDraft) {
        notes.push_back(author + (counts ? " has only a draft, which is graded"
                                         : " has a draft, which is not graded, beside what was handed in"));
      }
      if (counts) all.push_back(std::move(handIn));
    }
    std::ranges::stable_sort(all, {}, &lms::SiteHandIn::time);
    return all;
  }

  Delivery deliveryOf(const lms::SiteHandIn& handIn) {
    const std::string author = course_.authorOf(handIn);
    Delivery delivery{.student = author,
                      .origin = handIn.origin,
                      .folder = mirror_.folderOf(handIn),
                      .shown = author + (handIn.isDraft ? " (draft)" : ""),
                      .time = {course::exactTime(handIn.time)},
                      .isProvisional = handIn.isDraft};
    for (const lms::SiteFile& file : handIn.files) {
      if (SiteMirror::isLeftOut(file))
        notes.push_back(fmt::format("{}/{} is too large to fetch", author, printableLine(file.name)));
    }
    try {
      if (!mirror_.has(handIn)) {
        if (!outage_.empty()) throw lms::SiteError("{}", outage_);
        mirror_.fetch(handIn, course_.site());
      }
      return delivery;
    } catch (const lms::SiteError& fault) {
      delivery.doubt = fault.what();
    } catch (const lms::SiteDown& fault) {
      delivery.doubt = outage_ = fault.what();
    }
    unfetched.push_back(author + ": " + delivery.doubt);
    delivery.doubt = kNotFetched + delivery.doubt;
    delivery.isProvisional = true;
    return delivery;
  }

  Session& session_;
  const SiteCourse& course_;
  SiteMirror mirror_;
  std::string outage_;
};

std::string noteOnDeadlines(const course::Assignment& ours, const lms::SiteAssignment& theirs) {
  if (!ours.due || !theirs.due || ours.due->seconds / 60 == *theirs.due / 60) return "";
  return fmt::format("the site's deadline is {}, but {} says {}, which is what counts",
                     ours.clock.text({*theirs.due}), ours.file.string(), ours.clock.text(*ours.due));
}

}  // namespace

PullSummary pullFromSite(Session& session, const SiteCourse& course, const fs::path& roster,
                         const fs::path& data, store::Store& store) {
  const bool takesWork = session.assignment.git.empty();
  if (!takesWork && course.assignment().isBlind) {
    throw OperatorError("{}: the site marks blindly, and 'git' would tell who is who; keep one of them",
                        session.assignment.file.string());
  }
  SiteFetcher fetcher(session, course, data);
  const Offer offer{course.participants(), takesWork ? fetcher.run() : std::vector<Delivery>(), roster};
  PullSummary summary;
  store.transaction([&] { summary = pull(session, offer, store); });
  summary.unfetched = std::move(fetcher.unfetched);
  for (const auto& notes :
       {fetcher.notes, course.listed().notes, {noteOnDeadlines(session.assignment, course.assignment())}})
    summary.notes.insert(summary.notes.end(), notes.begin(), notes.end());
  std::erase(summary.notes, "");
  return summary;
}

}  // namespace judge::session
