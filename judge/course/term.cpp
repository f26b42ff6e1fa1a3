#include "course/term.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "course/free_days.hpp"
#include "course/yaml_amounts.hpp"

namespace judge::course {
namespace {

/// Thirds and sixths cannot be written exactly.
constexpr double kSlackOfWeights = 0.5;

/// `entry` is a name, or the path of a file with or without its ending. Returns the name.
std::string addToTerm(Term& term, const std::string& entry, const Yaml& place) {
  fs::path file = term.file.parent_path() / replaced(std::string(trimmed(entry)), "\\", "/");
  if (trimmed(entry).empty() || !file.has_filename()) place.fail("an assignment needs a name");
  if (!isOneOf(lowerAscii(file.extension().string()), {".yaml", ".yml"})) file += ".yaml";
  std::string name = file.stem();
  if (!term.files.emplace(name, file).second)
    place.fail("'{}' is in the term twice; keep it in one group", printableLine(name));
  return name;
}

Term::Group groupIn(Term& term, const std::string& name, const Yaml& entry, const Yaml& groups) {
  if (entry.isMap()) entry.requireKnownKeys({"assignments", "weight", "drop_lowest"});
  if (!entry.isMap() || !entry["assignments"])
    (entry ? entry : groups).fail("write '{}' like {{assignments: [lab1, lab2], weight: 40%}}", name);
  Term::Group group{printableLine(name)};
  const Yaml assignments = entry["assignments"];
  if (assignments.isScalar() && contains(assignments.text(), ","))
    assignments.fail("write the names in brackets, as in [lab1, lab2]");
  for (const std::string& each : assignments.texts())
    group.assignments.push_back(addToTerm(term, each, assignments));
  if (group.assignments.empty()) assignments.fail("names no assignment");
  if (entry["weight"]) group.weight = percentIn(entry["weight"]);
  if (!entry["weight"] && groups.entries().size() > 1) entry.fail("needs a 'weight', such as 40%");
  if (const Yaml drop = entry["drop_lowest"]) {
    group.dropLowest = countIn(drop);
    if (std::cmp_greater_equal(group.dropLowest, group.assignments.size()))
      drop.fail("would leave none of the group's {}", counted(group.assignments.size(), "assignment"));
  }
  return group;
}

double shareWithout(const std::vector<Earned>& marks, const std::vector<std::size_t>& dropped) {
  Earned sum;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (std::ranges::count(dropped, i) == 0) sum = {sum.points + marks[i].points, sum.most + marks[i].most};
  }
  return sum.points / sum.most;
}

}  // namespace

std::vector<std::string> Term::names() const {
  std::vector<std::string> all;
  for (const Group& group : groups) all.insert(all.end(), group.assignments.begin(), group.assignments.end());
  return all;
}

bool Term::has(const std::string& assignment) const {
  return groups.empty() || files.contains(assignment);
}

std::optional<Assignment> Term::assignmentNamed(const std::string& name, const std::string& encoding,
                                                const fs::path& nearby) const {
  const fs::path named = files.contains(name) ? files.at(name) : file.parent_path() / (name + ".yaml");
  for (const fs::path& path : {named, nearby.empty() ? named : nearby / named.filename()}) {
    for (const fs::path& spelling : {path, fs::path(path).replace_extension(".yml")}) {
      if (std::error_code absent; fs::exists(spelling, absent)) return loadAssignment(spelling, encoding);
    }
  }
  return std::nullopt;
}

std::optional<DayClaim> Term::claimOfUnseen(const std::string& name,
                                            const std::optional<Assignment>& assignment,
                                            const std::vector<std::string>& seen, Moment moment) const {
  if (assignment) {
    const int reach = reachOf(*assignment, std::nullopt);
    if (reach == 0 || assignment->due.value().seconds >= moment.seconds) return std::nullopt;
    return DayClaim{name, assignment->due->seconds, reach};
  }
  const bool isEarlier = std::ranges::any_of(groups, [&](const Group& group) {
    return std::any_of(std::ranges::find(group.assignments, name), group.assignments.end(),
                       [&](const std::string& each) { return isOneOf(each, seen); });
  });
  return isEarlier ? std::optional(DayClaim{name, 0, kMostFreeDays}) : std::nullopt;
}

Term loadTerm(const fs::path& file, const std::string& encoding) {
  const Yaml root = Yaml::load(file, encoding);
  // A full disk leaves such a file, and the marks would change without a word.
  if (!root) throw OperatorError("{}: is empty; write 'groups' or 'free_late_days'", file.string());
  root.requireKnownKeys({"groups", "free_late_days", "results"});
  Term term{file};
  double weights = 0;
  for (const auto& [name, entry] : root["groups"].entries())
    weights += term.groups.emplace_back(groupIn(term, name, entry, root["groups"])).weight;
  if (!term.groups.empty() && std::abs(weights - 100) > kSlackOfWeights)
    root["groups"].fail("the weights add up to {:g}%, and must add up to 100%", weights);
  if (const Yaml days = root["free_late_days"]) {
    term.freeLateDays = countIn(days);
    if (term.freeLateDays > kMostFreeDays) days.fail("can be at most {}", kMostFreeDays);
  }
  if (const Yaml results = root["results"])
    term.results = file.parent_path() / replaced(results.text(), "\\", "/");
  return term;
}

// Dinkelbach's method: drop those that fall furthest short of the share so far, until it rises no more.
std::vector<std::size_t> bestToDrop(const std::vector<Earned>& marks, int count) {
  std::vector<std::size_t> candidates;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i].most > 0) candidates.push_back(i);
  }
  if (count == 0 || candidates.size() < 2) return {};
  const auto worstAt = [&](double share) {
    std::vector<std::size_t> worst = candidates;
    std::ranges::stable_sort(worst, {},
                             [&](std::size_t i) { return marks[i].points - share * marks[i].most; });
    worst.resize(std::min<std::size_t>(count, worst.size() - 1));
    std::ranges::sort(worst);
    return worst;
  };
  std::vector<std::size_t> best = worstAt(shareWithout(marks, {}));
  while (true) {
    const double share = shareWithout(marks, best);
    std::vector<std::size_t> next = worstAt(share);
    if (shareWithout(marks, next) <= share) return best;
    best = std::move(next);
  }
}

}  // namespace judge::course
