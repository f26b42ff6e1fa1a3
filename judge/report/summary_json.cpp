#include "report/summary_json.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/units.hpp"
#include "report/json_document.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxSummaryBytes = 256 * kMiB;
constexpr int kMaxSummaryDepth = 16;

constexpr std::array<std::string_view, 3> kIdKinds{"own", "canvas", "moodle"};

OrderedJson studentToJson(const Student& student) {
  OrderedJson json{{"student", student.key}, {"name", student.name}, {"id", student.id}};
  if (!student.identity.empty()) json["identity"] = student.identity;
  if (student.idKind != Student::IdKind::Own)
    json["id_kind"] = kIdKinds[static_cast<std::size_t>(student.idKind)];
  if (!student.otherIds.empty()) json["other_ids"] = student.otherIds;
  for (const Student& member : student.members) json["members"].push_back(studentToJson(member));
  return json;
}

Student studentFromJson(const OrderedJson& json) {
  Student student{json.at("student"), json.at("name"), json.at("id"), json.value("identity", "")};
  const auto* kind = std::find(kIdKinds.begin(), kIdKinds.end(), json.value("id_kind", "own"));
  if (kind != kIdKinds.end()) student.idKind = static_cast<Student::IdKind>(kind - kIdKinds.begin());
  student.otherIds = json.value("other_ids", std::vector<std::string>());
  for (const OrderedJson& member : json.value("members", OrderedJson::array()))
    student.members.push_back(studentFromJson(member));
  return student;
}

OrderedJson markToJson(const Mark& mark) {
  constexpr std::array<std::string_view, 3> kMarkers{"judge", "manual", "override"};
  OrderedJson json{{"student", mark.student},
                   {"total", jsonNumber(mark.total)},
                   {"max_total", jsonNumber(mark.maxTotal)},
                   {"late_days", mark.lateDays},
                   {"late_penalty", jsonNumber(mark.latePenalty)},
                   {"excused", mark.isExcused}};
  if (!mark.due.empty()) json["due"] = mark.due;
  if (!mark.handedIn.empty()) json["handed_in"] = mark.handedIn;
  if (mark.isLateUntimed) json["late_untimed"] = true;
  for (const MarkItem& item : mark.items) {
    OrderedJson line{{"item", item.item},
                     {"points", jsonNumber(item.points)},
                     {"max_points", jsonNumber(item.maxPoints)},
                     {"by", kMarkers[static_cast<std::size_t>(item.by)]},
                     {"comment", item.comment}};
    json["items"].push_back(std::move(line));
  }
  return json;
}

/// Hands over each object in a list at the top as it is parsed, and drops it from the tree, which would be
/// large.
void readSummary(const fs::path& file,
                 const std::function<void(const std::string&, const OrderedJson&)>& takeItem,
                 const std::function<void(const OrderedJson&)>& takeRest) {
  using Event = OrderedJson::parse_event_t;
  std::string list;
  const auto take = [&](int depth, Event event, OrderedJson& json) {
    if (depth > kMaxSummaryDepth) {
      throw std::invalid_argument(fmt::format("nested more than {} levels deep", kMaxSummaryDepth));
    }
    if (depth == 1 && event == Event::key) list = json.get<std::string>();
    if (depth != 2 || event != Event::object_end) return true;
    takeItem(list, json);
    return false;
  };
  const auto requireAllTaken = [&](const OrderedJson& json) {
    if (json.at("results") != OrderedJson::array())
      throw std::invalid_argument("'results' must list objects");
    takeRest(json);
  };
  readJsonDocument(lossyText(readFile(file, kMaxSummaryBytes), "UTF-8"), file, "a summary.json",
                   requireAllTaken, take);
}

void addTo(std::optional<double>& sum, const OrderedJson& value) {
  sum = sum && !value.is_null() ? std::optional(*sum + value.get<double>()) : std::nullopt;
}

JsonDocument startSummary(const ClassOutline& outline) {
  JsonDocument document;
  document.field("schema", kResultsSchema);
  document.list("problems", outline.problems, [](const auto& problem) { return problem.name; });
  document.list("students", outline.students, [](const auto& student) { return student.key; });
  document.list("problem_details", outline.problems, [](const auto& problem) {
    return OrderedJson{{"problem", problem.name}, {"max_score", jsonNumber(problem.maxScore)}};
  });
  document.list("student_details", outline.students, studentToJson);
  document.list("unmatched", outline.unmatched, [](const auto& entry) {
    return OrderedJson{{"path", entry.path}, {"student", entry.student}, {"reason", entry.reason}};
  });
  return document;
}

void addEarlierResult(EarlierResults& results, const OrderedJson& json) try {
  const std::string student = json.at("student");
  const std::string problem = json.at("problem");
  const ResultCell cell{resultNamed(json.at("verdict")), optionalNumber(json.at("score")),
                        optionalNumber(json.at("max_score"))};
  if (!results.emplace(std::pair(student, problem), cell).second) {
    throw std::invalid_argument(fmt::format("{}, {} is there twice", student, problem));
  }
} catch (const OrderedJson::exception&) {
  throw std::invalid_argument(
      fmt::format("result {} needs student, problem and verdict as text, and score and max_score as numbers",
                  results.size() + 1));
}

}  // namespace

std::string summaryToJson(const ClassResults& results) {
  JsonDocument document = startSummary(results.outline());
  document.openList("results");
  for (std::size_t i = 0; i < results.cells().size(); ++i) {
    const ResultCell& cell = results.cells()[i];
    document.item({{"student", results.studentAt(i)},
                   {"problem", results.problemAt(i)},
                   {"verdict", nameOf(cell.verdict)},
                   {"score", jsonNumber(cell.score)},
                   {"max_score", jsonNumber(cell.maxScore)}});
  }
  document.closeList();
  if (results.hasAssignment()) {
    document.field("title", results.title());
    document.list("marks", results.marks(), markToJson);
  }
  return document.finish();
}

std::string outlineToJson(const ClassOutline& outline) {
  JsonDocument document = startSummary(outline);
  document.list("stamps", outline.times, [](const auto& each) {
    return OrderedJson{{"student", each.first}, {"time", each.second.time}, {"late", each.second.isLate}};
  });
  document.field("assignment", outline.assignment.string());
  document.field("lang", outline.language);
  return document.finish();
}

ClassOutline outlineFromJson(std::string_view text, const std::string& file) {
  ClassOutline outline;
  readJsonDocument(text, file, "a class summary", [&](const OrderedJson& json) {
    for (const OrderedJson& problem : json.at("problem_details")) {
      outline.problems.push_back({problem.at("problem"), optionalNumber(problem.at("max_score"))});
    }
    for (const OrderedJson& student : json.at("student_details")) {
      outline.students.push_back(studentFromJson(student));
    }
    outline.language = json.value("lang", outline.language);
    outline.assignment = json.value("assignment", "");
    for (const OrderedJson& stamp : json.value("stamps", OrderedJson::array()))
      outline.times.emplace(stamp.at("student").get<std::string>(),
                            SubmissionTime{stamp.at("time"), stamp.at("late")});
    for (const OrderedJson& entry : json.at("unmatched")) {
      outline.unmatched.push_back({entry.at("path"), entry.at("student"), entry.at("reason")});
    }
  });
  return outline;
}

EarlierResults readEarlierResults(const fs::path& file) {
  EarlierResults results;
  const auto take = [&](const std::string& list, const OrderedJson& json) {
    if (list == "results") addEarlierResult(results, json);
  };
  readSummary(file, take, [](const OrderedJson&) {});
  return results;
}

StoredTotals readStoredTotals(const fs::path& file) {
  StoredTotals stored;
  std::map<std::string, StoredTotals::Entry> scores;
  std::map<std::string, StoredTotals::Entry> marks;
  std::optional<double> maxMark;
  const auto take = [&](const std::string& list, const OrderedJson& json) {
    if (list == "student_details") stored.students.push_back(studentFromJson(json));
    if (list == "problem_details") addTo(stored.maxTotal, json.at("max_score"));
    if (list == "results") addTo(scores[json.at("student")].total, json.at("score"));
    if (list != "marks") return;
    marks[json.at("student")] = {optionalNumber(json.at("total")), json.at("excused")};
    maxMark = optionalNumber(json.at("max_total"));
  };
  readSummary(file, take, [&](const OrderedJson& json) {
    stored.title = json.value("title", "");
    if (maxMark) stored.maxTotal = maxMark;
    for (const Student& student : stored.students) {
      const auto& entries = marks.empty() ? scores : marks;
      if (!entries.contains(student.key))
        throw std::invalid_argument(fmt::format("'{}' has no result", student.key));
      stored.entries.push_back(entries.at(student.key));
    }
  });
  return stored;
}

}  // namespace judge::report
