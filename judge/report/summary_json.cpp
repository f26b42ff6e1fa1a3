#include "report/summary_json.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "report/json_fields.hpp"

namespace judge::inline model {

NLOHMANN_JSON_SERIALIZE_ENUM(Student::IdKind, {{Student::IdKind::Own, "own"},
                                               {Student::IdKind::Canvas, "canvas"},
                                               {Student::IdKind::Moodle, "moodle"}})

}  // namespace judge::inline model

namespace judge::report {

static void listFields(JsonFields& json, Student& student) {
  json.required("student", student.key).required("name", student.name).required("id", student.id);
  json.optional("identity", student.identity).optional("id_kind", student.idKind);
  json.optional("other_ids", student.otherIds).optional("members", student.members);
}

static void listFields(JsonFields& json, ClassOutline::ProblemEntry& problem) {
  json.required("problem", problem.name)
      .required("max_score", problem.maxScore)
      .optional("titles", problem.titles);
}

static void listFields(JsonFields& json, UnmatchedFile& file) {
  json.required("path", file.path).required("student", file.student).required("reason", file.reason);
}

static void listFields(JsonFields& json, std::pair<std::string, SubmissionTime>& stamp) {
  auto& [student, time] = stamp;
  json.required("student", student).required("time", time.time).required("late", time.isLate);
  json.optional("commit", time.commit).optional("uncommitted", time.isUncommitted);
  json.optional("unread", time.isUnread);
}

static void listFields(JsonFields& json, ClassOutline::Choice& choice) {
  json.required("student", choice.student)
      .required("problem", choice.problem)
      .required("time", choice.time.time);
  json.optional("commit", choice.time.commit).optional("uncommitted", choice.time.isUncommitted);
  json.optional("unread", choice.time.isUnread);
  json.required("graded", choice.isGraded);
  json.required("score", choice.score)
      .required("program", choice.isProgram)
      .required("counts", choice.counts);
}

static void listFields(JsonFields& json, SiteTerms& terms) {
  json.optional("due", terms.due).optional("excused", terms.isExcused);
}

static void listFields(JsonFields& json, ClassOutline::SheetTime& time) {
  json.required("time", time.time).optional("after_download", time.isAfterDownload);
  json.optional("share", time.share);
}

static void listFields(JsonFields& json, DayClaim::Step& step) {
  json.required("days", step.days).required("total", step.total);
  json.required("least_spent", step.leastSpent).required("most_spent", step.mostSpent);
  if (step.leastSpent < 0 || step.leastSpent > std::min(step.days, step.mostSpent))
    throw std::invalid_argument("a step spends free late days that it does not have");
}

static void listFields(JsonFields& json, DayClaim& claim) {
  json.required("due", claim.due).required("reach", claim.reach).required("steps", claim.steps);
}

void listFields(JsonFields& json, ClassOutline& outline) {
  OrderedJson problems = OrderedJson::array();
  OrderedJson students = OrderedJson::array();
  for (const auto& problem : outline.problems) problems.push_back(problem.name);
  for (const Student& student : outline.students) students.push_back(student.key);
  std::vector<std::pair<std::string, SubmissionTime>> stamps(outline.times.begin(), outline.times.end());
  json.schema().usual("problems", problems).usual("students", students);
  json.required("problem_details", outline.problems).required("student_details", outline.students);
  json.required("unmatched", outline.unmatched).usual("stamps", stamps);
  json.usual("assignment", outline.assignment)
      .usual("lang", outline.language)
      .optional("choices", outline.choices);
  json.optional("site_terms", outline.siteTerms).optional("sheet_times", outline.sheetTimes);
  json.optional("downloaded", outline.downloaded).optional("teams", outline.teams);
  json.optional("term", outline.term);
  if (json.isReading()) outline.times.insert(stamps.begin(), stamps.end());
}

namespace {

constexpr std::size_t kMaxSummaryBytes = 256 * kMiB;

OrderedJson remarkToJson(const Remark& remark) {
  OrderedJson json{{"points", jsonNumber(remark.points)},
                   {"comment", printable(remark.comment)},
                   {"author", printable(remark.author)}};
  const auto addText = [&](const char* name, const std::string& text) {
    if (!text.empty()) json[name] = printable(text);
  };
  addText("entry", remark.entry);
  addText("entry_text", remark.entryText);
  addText("problem", remark.problem);
  addText("file", remark.file);
  if (remark.firstLine > 0) {
    json["first_line"] = remark.firstLine;
    json["last_line"] = std::max(remark.firstLine, remark.lastLine);
  }
  if (!remark.isOnCountedWork) json["other_attempt"] = true;
  if (remark.hasLapsed) json["lapsed"] = true;
  return json;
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
  if (mark.freeDays > 0) json["free_days"] = mark.freeDays;
  if (!mark.awaitsDays.empty()) json["awaits_free_days"] = printable(mark.awaitsDays);
  if (mark.claim.reach > 0) json["by_free_days"] = JsonFields::write(mark.claim);
  if (mark.isHeld) json["held"] = true;
  if (mark.isLateUntimed) json["late_untimed"] = true;
  for (const MarkedCommit& commit : mark.commits) {
    json["commits"].push_back({{"commit", commit.id},
                               {"time", commit.time},
                               {"students_word", commit.isOwnWord},
                               {"uncommitted", commit.isUncommitted}});
  }
  for (const MarkItem& item : mark.items) {
    json["items"].push_back({{"item", item.item},
                             {"points", jsonNumber(item.points)},
                             {"max_points", jsonNumber(item.maxPoints)},
                             {"by", kMarkers[static_cast<std::size_t>(item.by)]},
                             {"comment", item.comment}});
    OrderedJson& line = json["items"].back();
    if (!item.author.empty()) line["author"] = printable(item.author);
    if (item.isOutdated) line["outdated"] = true;
    if (!item.remarks.empty()) line["base"] = jsonNumber(item.base);
    for (const Remark& remark : item.remarks) line["remarks"].push_back(remarkToJson(remark));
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
  OrderedJson outline = JsonFields::write(results.outline());
  outline.erase(outline.find("stamps"), outline.end());  // Only a shard needs the rest.
  JsonDocument document(outline);
  document.list("results", results.cells(), [&](const ResultCell& cell) {
    const std::size_t index = &cell - results.cells().data();
    return OrderedJson{{"student", results.studentAt(index)},
                       {"problem", results.problemAt(index)},
                       {"verdict", nameOf(cell.verdict)},
                       {"score", jsonNumber(cell.score)},
                       {"max_score", jsonNumber(cell.maxScore)}};
  });
  if (results.hasAssignment()) {
    document.field("title", results.title());
    document.field("assignment_name", printable(results.outline().assignment.stem().string()));
    document.list("marks", results.marks(), markToJson);
  }
  return document.finish();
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
    if (list == "student_details") JsonFields::read(json, stored.students.emplace_back());
    if (list == "problem_details") addTo(stored.maxTotal, json.at("max_score"));
    if (list == "results") addTo(scores[json.at("student")].total, json.at("score"));
    if (list != "marks") return;
    StoredTotals::Entry& mark = marks[json.at("student")];
    mark = {optionalNumber(json.at("total")), json.at("excused"), json.value("awaits_free_days", "")};
    if (json.contains("by_free_days")) JsonFields::read(json.at("by_free_days"), mark.claim);
    stored.hasDeadline = stored.hasDeadline || json.contains("due");
    maxMark = optionalNumber(json.at("max_total"));
  };
  readSummary(file, take, [&](const OrderedJson& json) {
    stored.title = json.value("title", "");
    stored.name = json.value("assignment_name", "");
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
