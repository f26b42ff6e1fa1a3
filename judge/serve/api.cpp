// The routes for scripts.
#include <algorithm>

#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/verdict_json.hpp"
#include "serve/visit.hpp"

namespace judge::serve {
namespace {

constexpr const char* kJson = "application/json";

std::string attemptJson(const RequestContext& visit, const Attempt& attempt) {
  constexpr std::array kStateNames{"queued", "running", "done"};
  const Progress progress = visit.room.progressOf(attempt);
  report::OrderedJson json{{"id", attempt.id},
                           {"problem", printableLine(attempt.problem)},
                           {"assignment", printableLine(attempt.assignment)},
                           {"state", kStateNames.at(static_cast<std::size_t>(progress.state))},
                           {"verdict", nullptr}};
  if (progress.state == Progress::State::Queued) json["ahead"] = progress.ahead;
  if (progress.state == Progress::State::Done) {
    const auto audience = visit.caller.isTeacher() ? Audience::Teacher : Audience::Student;
    json["verdict"] = report::OrderedJson::parse(report::verdictToJson(visit.verdictOf(attempt), audience));
    json["explaining"] = progress.awaitsExplanation;
  }
  return json.dump();
}

const Ledger& ledgerFor(const RequestContext& visit, const std::string& problem) {
  std::vector<std::string> open;
  for (const Ledger& ledger : visit.rules->ledgers) {
    const bool isMeant = visit.form["assignment"].empty() || visit.form["assignment"] == ledger.name();
    if (isMeant && visit.maySee(ledger) && ledger.has(problem)) open.push_back(ledger.name());
  }
  if (open.empty())
    throw HttpError(404, fmt::format("no open assignment has the problem '{}'", shortened(problem, 100)));
  if (open.size() > 1) throw HttpError(400, "add assignment=NAME, with one of " + joined(open, ", "));
  return visit.ledger(open[0]);
}

}  // namespace

HttpResponse postSubmission(RequestContext& visit) {
  const std::string problem = visit.form["problem"];
  if (problem.empty() || visit.form["file"].empty())
    throw HttpError(400, "the address needs ?problem=P&file=NAME");
  const std::int64_t id = visit.room.handIn(*visit.caller.student, ledgerFor(visit, problem), problem,
                                            {{visit.form["file"], visit.request.body}}, visit.language);
  return {
      202, kJson, fmt::format("{{\"id\":{}}}\n", id), {{"Location", fmt::format("/api/submissions/{}", id)}}};
}

HttpResponse getSubmission(RequestContext& visit) {
  return {.type = kJson, .body = attemptJson(visit, visit.attempt(visit.form.path[2])) + "\n"};
}

HttpResponse listSubmissions(RequestContext& visit) {
  std::vector<std::string> entries;
  if (visit.caller.student) {
    for (const Attempt& attempt : visit.room.attemptsOf(visit.caller.student->id))
      entries.push_back(attemptJson(visit, attempt));
  }
  return {.type = kJson, .body = "[" + joined(entries, ",\n") + "]\n"};
}

}  // namespace judge::serve
