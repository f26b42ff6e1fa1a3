// The routes for scripts.
#include <algorithm>

#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/verdict_json.hpp"
#include "serve/request_context.hpp"

namespace judge::serve {
namespace {

constexpr const char* kJson = "application/json";

std::string attemptJson(const RequestContext& context, std::int64_t id) {
  constexpr std::array kStateNames{"queued", "running", "done"};
  const Progress progress = context.service.progressOf(id);
  const Attempt attempt =
      context.service.store.attempt(id).value();  // Second, as it may just have got its result.
  report::OrderedJson json{{"id", attempt.id},
                           {"problem", printableLine(attempt.problem)},
                           {"assignment", printableLine(attempt.assignment)},
                           {"state", kStateNames.at(static_cast<std::size_t>(progress.state))},
                           {"verdict", nullptr}};
  if (progress.state == Progress::State::Queued) json["ahead"] = progress.ahead;
  if (progress.state == Progress::State::Done && attempt.result) {
    const auto audience = context.caller.isTeacher() ? Audience::Teacher : Audience::Student;
    json["verdict"] = report::OrderedJson::parse(report::verdictToJson(context.verdictOf(attempt), audience));
    json["explaining"] = progress.awaitsExplanation;
  }
  return json.dump();
}

const course::AttemptPolicy& policyFor(const RequestContext& context, const std::string& problem) {
  std::vector<std::string> open;
  for (const auto& policy : context.rules->policies) {
    const course::Assignment& assignment = policy->assignment();
    const bool isMeant =
        context.form["assignment"].empty() || context.form["assignment"] == assignment.name();
    if (isMeant && context.maySee(assignment, problem)) open.push_back(assignment.name());
  }
  if (open.empty())
    throw HttpError(404, fmt::format("no open assignment has the problem '{}'", shortened(problem, 100)));
  if (open.size() > 1) throw HttpError(400, "add assignment=NAME, with one of " + joined(open, ", "));
  return context.policy(open[0]);
}

}  // namespace

HttpResponse postSubmission(RequestContext& context) {
  const std::string problem = context.form["problem"];
  if (problem.empty() || context.form["file"].empty())
    throw HttpError(400, "the address needs ?problem=P&file=NAME");
  const std::int64_t id =
      context.handIn(policyFor(context, problem), problem, {{context.form["file"], context.request.body}});
  return {
      202, kJson, fmt::format("{{\"id\":{}}}\n", id), {{"Location", fmt::format("/api/submissions/{}", id)}}};
}

HttpResponse getSubmission(RequestContext& context) {
  return {.type = kJson, .body = attemptJson(context, context.attempt(context.form.path[2]).id) + "\n"};
}

HttpResponse listSubmissions(RequestContext& context) {
  std::vector<std::string> entries;
  if (context.caller.student) {
    for (const Attempt& attempt : context.service.store.attemptsOf(context.caller.student->id))
      entries.push_back(attemptJson(context, attempt.id));
  }
  return {.type = kJson, .body = "[" + joined(entries, ",\n") + "]\n"};
}

}  // namespace judge::serve
