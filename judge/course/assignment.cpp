#include "course/assignment.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "course/yaml_amounts.hpp"

namespace judge::course {
namespace {

/// Runs `read`, and gives its mistake the place of `value`.
template <class Read>
auto readAt(const Yaml& value, const Read& read) {
  const std::string text = value.text();
  try {
    return read(text);
  } catch (const OperatorError& fault) {
    value.fail(fault.what());
  }
}

/// Of a time that comes twice, the student gets the better one.
std::optional<Moment> momentIn(const Yaml& value, const Clock& clock, Clock::Twice twice) {
  if (!value) return std::nullopt;
  return readAt(value, [&](const std::string& text) { return clock.read(text, twice); });
}

std::vector<RubricEntry> rubricIn(const Yaml& rubric) {
  std::vector<RubricEntry> entries;
  for (const auto& [name, entry] : rubric.entries()) {
    if (!entry.isMap() || !entry["points"])
      (entry ? entry : rubric).fail("write '{}' like {{points: -1, text: Give this number a name.}}", name);
    entry.requireKnownKeys({"points", "text"});
    if (trimmed(name).empty()) entry.fail("an entry needs a name");
    if (std::abs(entry["points"].number()) > kLargestAmount)
      entry["points"].fail("expected a number from -{0} to {0}", kLargestAmount);
    entries.push_back(
        {printableLine(name), entry["points"].number(), printable(trimmed(entry["text"].textOr(name)))});
  }
  return entries;
}

/// A rubric that only adds, and reaches the maximum by itself, is meant to count up.
bool countsUp(const Assignment::Item& item) {
  double sum = 0;
  for (const RubricEntry& entry : item.rubric) sum += entry.points;
  return sum > 0 && sum >= item.points &&
         std::ranges::none_of(item.rubric, [](const RubricEntry& entry) { return entry.points < 0; });
}

/// `value` is its points, or a map that has them beside a rubric.
Assignment::Item itemIn(const std::string& name, const Yaml& value, bool isManual) {
  Assignment::Item item{printableLine(name), {}, isManual, value.where()};
  if (!value.isMap()) {
    item.points = amountIn(value);
    return item;
  }
  value.requireKnownKeys(isManual ? std::vector<std::string>{"points", "rubric", "start"}
                                  : std::vector<std::string>{"points", "rubric"});
  if (isManual && !value["points"]) value.fail("needs 'points'");
  if (value["points"]) item.points = amountIn(value["points"]);
  item.rubric = rubricIn(value["rubric"]);
  if (isManual && countsUp(item)) item.start = 0;
  if (const Yaml start = value["start"]) {
    item.start = amountIn(start);
    if (item.start > item.points) start.fail("is above the item's points");
  }
  return item;
}

std::vector<Assignment::Item> itemsIn(const Yaml& root) {
  std::vector<Assignment::Item> items;
  std::set<std::string> names;
  const auto add = [&](const Assignment::Item& item, const Yaml& place) {
    if (trimmed(item.name).empty()) place.fail("an item needs a name");
    if (!names.insert(foldedText(item.name)).second)
      place.fail(fmt::format("there are two items called '{}'", item.name));
    items.push_back(item);
  };
  const Yaml problems = root["problems"];
  if (problems.isMap()) {
    for (const auto& [name, value] : problems.entries()) add(itemIn(name, value, false), value);
  } else if (problems) {
    for (const std::string& name : problems.texts())
      add({.name = printableLine(name), .where = problems.where()}, problems);
  }
  if (problems && items.empty()) problems.fail("names no problem");
  for (const auto& [name, value] : root["manual"].entries()) add(itemIn(name, value, true), value);
  return items;
}

template <class Enum>
Enum choiceIn(const Yaml& value, const std::vector<std::string>& names) {
  return static_cast<Enum>(std::ranges::find(names, value.choice(names)) - names.begin());
}

/// When work is taken, and what its author learns.
void readAccess(const Yaml& root, Assignment& assignment) {
  assignment.opens = momentIn(root["opens"], assignment.clock, Clock::Twice::First);
  assignment.closes = momentIn(root["closes"], assignment.clock, Clock::Twice::Second);
  for (const auto& [key, earlier] :
       {std::pair("due", assignment.due), std::pair("opens", assignment.opens)}) {
    if (assignment.closes && earlier && assignment.closes->seconds < earlier->seconds)
      root["closes"].fail("is before '{}'", key);
  }
  if (const Yaml attempts = root["attempts"]) assignment.attempts = countIn(attempts);
  if (const Yaml attempts = root["attempts_per_day"]) assignment.attemptsPerDay = countIn(attempts);
  if (const Yaml feedback = root["feedback"])
    assignment.feedback = choiceIn<Feedback>(feedback, kFeedbackNames);
  if (const Yaml when = root["secret_results"]) {
    assignment.secretResults =
        choiceIn<Assignment::SecretResults>(when, {"at_once", "after_due", "on_release"});
    if (assignment.secretResults == Assignment::SecretResults::AfterDue && !assignment.due)
      when.fail("needs 'due' beside it");
  }
}

/// Where `judge pull` finds the work. Its times are exact, so ours need their zone.
void readSources(const Yaml& root, Assignment& assignment) {
  assignment.site = trimmed(root["site"].textOr(""));
  assignment.git = trimmed(root["git"].textOr(""));
  if (!(root["site"] || root["git"]) || !assignment.clock.zone().empty()) return;
  if (assignment.hasLocalTimes())
    root[root["site"] ? "site" : "git"].fail("needs a line such as 'time_zone: Europe/Lisbon' beside it");
  assignment.clock = Clock("UTC");
}

Assignment::Late lateIn(const Yaml& late) {
  late.requireKnownKeys({"per_day", "grace_minutes", "max_days"});
  Assignment::Late rule;
  if (const Yaml perDay = late["per_day"]) rule.percentPerDay = percentIn(perDay);
  if (const Yaml grace = late["grace_minutes"]) rule.graceMinutes = amountIn(grace);
  if (const Yaml days = late["max_days"]) rule.maxDays = countIn(days);
  return rule;
}

Assignment::Exception exceptionIn(const std::string& who, const Yaml& entry, const Clock& clock) {
  entry.requireKnownKeys({"due", "handed_in", "excused", "file"});
  Assignment::Exception exception{.who = who,
                                  .where = entry.where(),
                                  .due = momentIn(entry["due"], clock, Clock::Twice::Second),
                                  .handedIn = momentIn(entry["handed_in"], clock, Clock::Twice::First),
                                  .isExcused = entry["excused"] && entry["excused"].flag()};
  if (entry["file"].isScalar()) entry["file"].fail("name the problem too, as in {sum: sum_final.c}");
  for (const auto& [problem, file] : entry["file"].entries()) exception.files[problem] = file.text();
  return exception;
}

}  // namespace

std::vector<Assignment::Item> Assignment::problems() const {
  return {items.begin(), std::ranges::find_if(items, &Item::isManual)};
}

bool Assignment::hasLocalTimes() const {
  std::vector moments{due, opens, closes};
  for (const Exception& each : students) moments.insert(moments.end(), {each.due, each.handedIn});
  return std::ranges::any_of(moments, [](const auto& moment) { return moment && !moment->hasOffset; });
}

bool Assignment::has(const std::string& problem) const {
  return std::ranges::any_of(items, [&](const Item& item) { return !item.isManual && item.name == problem; });
}

const Assignment::Item* Assignment::item(const std::string& itemName) const {
  const auto found = std::ranges::find(items, itemName, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

Assignment Assignment::fittedTo(const std::vector<ClassOutline::ProblemEntry>& graded) const {
  Assignment fitted = *this;
  if (problems().empty()) {
    std::vector<Item> all;
    for (const ClassOutline::ProblemEntry& problem : graded) {
      const auto same = std::ranges::find(items, problem.name, &Item::name);
      if (same != items.end())
        throw OperatorError("{}: '{}' is a problem, so it cannot be a manual item", same->where, same->name);
      all.push_back({.name = problem.name, .where = file.string()});
    }
    std::ranges::sort(all, {}, &Item::name);
    fitted.items.insert(fitted.items.begin(), all.begin(), all.end());
  }
  for (Item& item : fitted.items) {
    if (item.isManual) continue;
    const auto problem = std::ranges::find(graded, item.name, &ClassOutline::ProblemEntry::name);
    if (problem == graded.end())
      throw OperatorError("{}: the problem '{}' was not graded", item.where, item.name);
    if (!(problem->maxScore > 0.0) && !file.empty())
      throw OperatorError(
          "{}: the problem '{}' has no maximum score, so it cannot be scaled to points; if it has a grader, "
          "give that a 'max_score'",
          item.where, item.name);
    if (!item.points) item.points = problem->maxScore.value_or(INFINITY);
  }
  return fitted;
}

Assignment loadAssignment(const fs::path& file, const std::string& encoding) {
  const Yaml root = Yaml::load(file, encoding);
  // A full disk leaves such a file, and the marks would change without a word.
  if (!root) throw OperatorError("{}: is empty; write at least a title", file.string());
  root.requireKnownKeys({"title", "problems", "manual", "due", "time_zone", "late", "marks", "students",
                         "opens", "attempts", "counts", "teams", "was", "closes", "attempts_per_day",
                         "feedback", "secret_results", "site", "git"});
  Assignment assignment{.file = file,
                        .title = root["title"] ? printableLine(root["title"].text()) : "",
                        .items = itemsIn(root)};
  if (assignment.title.empty()) assignment.title = printableLine(assignment.name());
  if (const Yaml zone = root["time_zone"])
    assignment.clock = readAt(zone, [](const std::string& name) { return Clock(name); });
  assignment.due = momentIn(root["due"], assignment.clock, Clock::Twice::Second);
  if (const Yaml marks = root["marks"])
    assignment.marksFile = file.parent_path() / replaced(marks.text(), "\\", "/");
  for (const auto& [who, entry] : root["students"].entries())
    assignment.students.push_back(exceptionIn(who, entry, assignment.clock));
  if (const Yaml late = root["late"]) {
    if (!assignment.due) late.fail("needs 'due' beside it");
    assignment.late = lateIn(late);
  }
  readAccess(root, assignment);
  readSources(root, assignment);
  if (const Yaml was = root["was"]) assignment.was = replaced(replaced(was.text(), ".yaml", ""), ".yml", "");
  assignment.namesProblems = !assignment.problems().empty();
  assignment.hasTeams = root["teams"] && root["teams"].flag();
  if (const Yaml counts = root["counts"]) {
    assignment.bestCounts = lowerAscii(counts.text()) == "best";
    if (!assignment.bestCounts && lowerAscii(counts.text()) != "last")
      counts.fail(fmt::format("expected last or best, got '{}'", counts.text()));
  }
  return assignment;
}

}  // namespace judge::course
