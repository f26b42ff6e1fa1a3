#pragma once

#include "report/json_document.hpp"
#include "serve/request_context.hpp"

// The parts that a student's pages share.

namespace judge::serve {

// In terms_view.cpp.

/// The rules of an assignment, as they hold for the student. `withDaysLeft` adds freeDaysHtml() where it has
/// any.
std::string termsHtml(const RequestContext& context, const course::StudentTerms& terms, const Person& person,
                      bool withDaysLeft = true);
/// What handing in means now. With a `problem`, also the attempts that are left.
std::string costHtml(const RequestContext& context, const course::AttemptPolicy& policy, const Person& person,
                     const std::string& problem = "");
/// How long it takes at least until the same work costs more, or is refused. None if it never will.
std::optional<std::int64_t> secondsUntilDearer(const course::StudentTerms& terms, course::Moment now);

// In free_days_view.cpp.

/// The days that are left, and where the others went. Empty if the term has none.
std::string freeDaysHtml(const RequestContext& context, const Person& person);
/// Tells the data of serve/cost.html what a hand-in would spend. Returns the percentage that it still costs.
double addFreeDays(report::PageData& cost, const RequestContext& context, const course::AttemptPolicy& policy,
                   const Person& person, const course::HandInTerms& now);

// In attempt_list.cpp.

/// The problem's title, or its name if it has none or is no longer served.
std::string titleOfProblem(const RequestContext& context, const std::string& assignment,
                           const std::string& problem);
/// Among the attempts at its problem, from 1.
std::size_t numberOfAttempt(const Attempt& attempt, const std::vector<Attempt>& attempts);
/// Whether it counts, and why.
std::string countingHtml(const RequestContext& context, const course::AttemptPolicy& policy,
                         const course::Standing& standing, const Attempt& attempt);

// In result_view.cpp.

/// All of an attempt's verdict but its result and its source.
std::string verdictViewHtml(const Verdict& verdict, const std::string& language);
/// What belongs on a line of the program: the `file`, `line`, `code` there, `kind` and `text` of each.
report::OrderedJson lineNotesJson(const Verdict& verdict, const std::vector<Remark>& remarks,
                                  const std::string& language);
/// Its place in the queue, or what came of it.
std::string trialHtml(const Trial& trial, const std::string& language);

// In workspace_page.cpp and draft_routes.cpp. They are among the studentRoutes().

Routes workspaceRoutes();
Routes draftRoutes();

}  // namespace judge::serve
