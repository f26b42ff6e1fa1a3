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
  return document.finish();
}

std::string outlineToJson(const ClassOutline& outline) {
  return startSummary(outline).finish();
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
    for (const OrderedJson& entry : json.at("unmatched")) {
      outline.unmatched.push_back({entry.at("path"), entry.at("student"), entry.at("reason")});
    }
  });
  return outline;
}

EarlierResults readEarlierResults(const fs::path& file) {
  using Event = OrderedJson::parse_event_t;
  EarlierResults results;
  bool inResults = false;
  // Takes each result as it is parsed and drops it from the tree, which would be large.
  const auto take = [&](int depth, Event event, OrderedJson& json) {
    if (depth > kMaxSummaryDepth) {
      throw std::invalid_argument(fmt::format("nested more than {} levels deep", kMaxSummaryDepth));
    }
    if (depth == 1 && event == Event::key) inResults = json == "results";
    if (depth != 2 || event != Event::object_end) return true;
    if (inResults) addEarlierResult(results, json);
    return false;
  };
  const auto requireAllTaken = [](const OrderedJson& json) {
    if (json.at("results") != OrderedJson::array())
      throw std::invalid_argument("'results' must list objects");
  };
  readJsonDocument(decodeText(readFile(file, kMaxSummaryBytes)), file, "a summary.json", requireAllTaken,
                   take);
  return results;
}

}  // namespace judge::report
