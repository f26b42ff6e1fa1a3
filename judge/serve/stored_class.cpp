#include "serve/stored_class.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "intake/submission.hpp"

namespace judge::serve {

Submission submissionIn(const fs::path& folder, const SourceFiles& files, const std::string& student,
                        const std::string& problem) {
  for (const SourceFile& file : files) writeFile(folder / problem / file.name, file.text);
  const fs::path path = files.size() == 1 ? folder / problem / files[0].name : folder / problem;
  return {.student = student, .problem = problem, .path = path, .root = path, .shownPath = path.filename()};
}

void noteVerdict(Attempt& attempt, const Verdict& verdict, const Submission& submission,
                 const session::Session& session) {
  attempt.result = verdict.verdict;
  attempt.score = verdict.score;
  attempt.maxScore = verdict.maxScore;
  const Annotation* explanation = verdict.first(Annotation::Explanation);
  attempt.cause = explanation != nullptr ? explanation->name : "";
  attempt.mistake = explanation != nullptr && verdict.verdict != Result::JE ? explanation->text : "";
  if (verdict.verdict != Result::JE) return;
  attempt.mistake =
      printable(replaced(session.read(submission).doubt, submission.path.parent_path().string() + "/", ""));
}

StoredClass readStoredClass(session::Session& session, const fs::path& folder, bool runsNothing) {
  session.hide(folder);
  Records records(folder);
  std::vector<Account> accounts = records.accounts();
  std::ranges::sort(accounts, {}, [](const Account& account) { return account.student.key; });
  course::Assignment rules = session.assignment.value_or(course::Assignment());
  const Ledger ledger(rules, session.outlineOf({}).problems, records, session.settings.encoding,
                      session.status);

  std::map<std::int64_t, std::vector<Attempt>> attempts;
  std::set<std::string> served;
  for (Attempt& attempt : records.attempts()) {
    served.insert(attempt.assignment);
    if (!session.assignment) attempt.assignment = ledger.name();
    if (attempt.assignment == ledger.name() && ledger.has(attempt.problem))
      attempts[attempt.account].push_back(attempt);
  }
  if (attempts.empty() && !served.empty()) {
    throw OperatorError("{}: has no work for {}; its assignment files were called {}", folder.string(),
                        session.assignment ? ledger.name() : "these problems",
                        joined({served.begin(), served.end()}, ", "));
  }

  // Each attempt is graded under its id, since a student has several.
  Class all{.unpacked = std::make_shared<TempFolder>()};
  std::map<std::string, std::pair<Attempt*, Submission>> byId;
  for (auto& [account, own] : attempts) {
    for (Attempt& attempt : own) {
      const std::string id = std::to_string(attempt.id);
      all.submissions.push_back(
          submissionIn(all.unpacked->path() / id, records.filesOf(attempt.id), id, attempt.problem));
      byId[id] = {&attempt, all.submissions.back()};
      // Where the last one counts, all that matters of the others is known.
      if (runsNothing || !(rules.bestCounts || attempt.gradedBy.empty() || attempt.result == Result::JE))
        all.submissions.pop_back();
    }
  }
  if (!all.submissions.empty()) {
    session::Pipeline(session).grade(all, [&](const Verdict& verdict, const fs::path&) {
      const auto& [attempt, submission] = byId.at(verdict.student);
      noteVerdict(*attempt, verdict, submission, session);
    });
  }

  StoredClass stored{.counted = {.unpacked = all.unpacked}};
  if (session.assignment) stored.assignment = ledger.assignment;
  for (const Account& account : accounts) {
    if (account.token.empty() && !attempts.contains(account.id)) continue;
    const Standing standing = ledger.standingOf(account, attempts[account.id]);
    stored.counted.students.push_back(account.student);
    if (session.assignment) stored.terms.push_back(standing.terms);
    for (const auto& [problem, attempt] : standing.counted) {
      Submission& submission =
          stored.counted.submissions.emplace_back(byId.at(std::to_string(attempt.id)).second);
      submission.student = account.student.key;
      submission.shownPath = fmt::format("attempt {}: {}", attempt.id, submission.shownPath);
    }
  }
  return stored;
}

}  // namespace judge::serve
