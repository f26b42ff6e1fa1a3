#include "session/pipeline.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "course/marking.hpp"
#include "explain/repair_kind.hpp"
#include "grading/refused_reference.hpp"
#include "intake/submission.hpp"
#include "package/digest.hpp"
#include "report/verdict_json.hpp"

namespace judge::session {
namespace {

AttemptResult resultOf(const grading::Graded& graded) {
  const Verdict& verdict = graded.verdict;
  AttemptResult result{verdict.verdict, verdict.score, verdict.maxScore};
  result.isProgram = verdict.verdict == Result::JE || graded.holdsProgram;
  if (const Annotation* explanation = verdict.first(Annotation::Explanation)) {
    result.cause = explanation->name;
    result.mistake = explanation->text;
  }
  return result;
}

}  // namespace

CheckedRepair CheckedRepair::in(const std::string& stored) {
  const std::size_t at = stored.find('@');
  return {stored.substr(0, at), at == std::string::npos ? 1 : parseNumber(stored.substr(at + 1)).value_or(0)};
}

std::string CheckedRepair::stored() const {
  return share == 1 ? kind : fmt::format("{}@{}", kind, share);
}

Pipeline::Pipeline(Session& session, const explain::ExplainOptions& explain,
                   const std::vector<package::Problem>& problems, std::optional<Feedback> feedback)
    : session_(session),
      problems_(problems),
      feedback_(feedback),
      execution_(session.execution()),
      explains_(explain.enabled) {
  const auto warn = [&status = session.status](const std::string& text) { status.warn(text); };
  for (const package::Problem& problem : problems) prepared_.try_emplace(problem.name);
  execution_.pool.forEach(problems.size(), [&](std::size_t index) {
    prepared_.at(problems[index].name) =
        std::make_shared<grading::PreparedProblem>(execution_, problems[index], session.options.grading);
  });
  for (const auto& [name, prepared] : prepared_) {
    std::ranges::for_each(prepared->problem().warnings, warn);
    if (const auto refused = grading::refusedReferenceWarning(*prepared)) warn(*refused);
    explainers_.try_emplace(name, *prepared, explain, warn);
  }
}

Pipeline::Pipeline(const Pipeline& other, const explain::ExplainOptions& explain)
    : session_(other.session_),
      problems_(other.problems_),
      feedback_(other.feedback_),
      execution_(other.execution_),
      explains_(explain.enabled),
      prepared_(other.prepared_) {
  const auto warn = [&status = session_.status](const std::string& text) { status.warn(text); };
  for (const auto& [name, prepared] : prepared_) explainers_.try_emplace(name, *prepared, explain, warn);
}

const std::string& Pipeline::digestOf(const std::string& problem) {
  return digests_.get(problem, [&] {
    const grading::Settings& settings = session_.settings;
    const sandbox::Limits& limits = prepared(problem).limits();
    FieldHasher hasher;
    if (feedback_) hasher.add("feedback", kFeedbackNames.at(static_cast<std::size_t>(*feedback_)));
    return hasher.add("judge", version())
        .add("problem", package::digestOf(*std::ranges::find(problems_, problem, &package::Problem::name)))
        .add("settings", settings.file.empty() ? "" : readFile(settings.file))
        .add("encoding", settings.encoding)
        .add("time", limits.cpuSeconds)
        .add("memory", limits.memoryBytes)
        .add("all", session_.options.grading.runAll)
        .finish();
  });
}

bool Pipeline::isCurrent(const std::optional<AttemptResult>& result, const std::string& problem) {
  return result && result->verdict != Result::JE && result->gradedBy == digestOf(problem);
}

Pipeline::Sink Pipeline::savingIn(store::Store& store) {
  return [this, &store](const Verdict& verdict, const Attempt& attempt) {
    AttemptResult result = attempt.result.value();
    result.gradedBy = digestOf(attempt.problem);
    store.saveResult(attempt.id, result, report::verdictToJson(verdict));
  };
}

std::vector<std::function<void()>> Pipeline::planBuilds(const store::Store& store,
                                                        std::vector<const Work*>& works) {
  std::vector<build::FastBuild::PchCandidates> wanted(works.size());
  execution_.pool.forEach(works.size(), [&](std::size_t index) {
    const Attempt& attempt = works[index]->attempt;
    try {
      const SubmittedFiles files =
          intake::readAttempt(store.filesOf(attempt.id), attempt.problem, session_.specOf(attempt.problem));
      wanted[index] =
          execution_.builder.pchCandidatesOf(grading::buildRequestOf(prepared(attempt.problem), files));
    } catch (const std::exception&) {
      return;  // Grading meets the same fault, and reports it.
    }
  });
  std::vector<std::function<void()>> tasks;
  for (const auto& prepare : execution_.builder.fast().preparationsFor(wanted, execution_.pool.size())) {
    tasks.emplace_back([prepare] {
      try {
        prepare();
      } catch (const JudgeError&) {
        return;  // The programs compile without it.
      }
    });
  }
  // Programs that gain least from a header go first, so that no core waits for one. With no header to wait
  // for, the slowest go first, so that the cores finish together.
  std::map<const Work*, int> costs;
  for (std::size_t i = 0; i < works.size(); ++i)
    costs[works[i]] = (tasks.empty() ? -1 : 1) * wanted[i].cost();
  std::ranges::stable_sort(works, {}, [&](const Work* work) { return costs.at(work); });
  return tasks;
}

grading::Graded Pipeline::gradeAttempt(const store::Store& store, const Work& work,
                                       grading::TestScope scope) {
  const std::string& problem = work.attempt.problem;
  const AttemptFiles stored = store.filesOf(work.attempt.id);
  SubmittedFiles files;
  try {
    files = intake::readAttempt(stored, problem, session_.specOf(problem));
    // Nobody settles what an upload leaves unclear, so that is its author's result.
    if (!stored.uploads.empty() && files.doubt.empty())
      files.refusal = grading::refusalOf(prepared(problem), files);
  } catch (const std::exception& error) {
    files.doubt = error.what();
  }
  files.author = work.student;
  grading::Graded graded = grading::gradeSubmission(prepared(problem), files, scope);
  graded.verdict.student = work.student;
  return graded;
}

void Pipeline::gradeSamples(const store::Store& store, const Work& work, const Sink& sink) {
  const grading::Graded graded = gradeAttempt(store, work, grading::TestScope::Visible);
  stopIfInterrupted();
  Attempt attempt = work.attempt;
  attempt.result = resultOf(graded);
  attempt.result->isHeld = true;
  sink(graded.verdict, attempt);
}

std::optional<CheckedRepair> Pipeline::checkRepair(const store::Store& store, const Work& work,
                                                   const Annotation& repair) {
  const std::string& problem = work.attempt.problem;
  SubmittedFiles files =
      intake::readAttempt(store.filesOf(work.attempt.id), problem, session_.specOf(problem));
  const auto file = std::ranges::find(files.files, repair.place.file, &SourceFile::name);
  if (file == files.files.end()) return std::nullopt;
  std::vector<std::string> lines = splitLines(file->text);
  for (const auto& [line, after] : explain::linesChangedBy(repair, file->text)) lines[line - 1] = after;
  file->text = joined(lines, "\n") + "\n";
  files.author = work.student;
  const AttemptResult result = resultOf(grading::gradeSubmission(prepared(problem), files));
  if (result.verdict != Result::AC || !(result.maxScore > 0.0)) return std::nullopt;
  return CheckedRepair{explain::repairKindOf(repair), course::shareOf(result).value_or(0)};
}

void Pipeline::seekRepair(const store::Store& store, const Work& work, const std::vector<Work>& voters,
                          const Sink& sink) {
  std::vector<explain::GradedWork> graded{
      {.graded = gradeAttempt(store, work), .source = work.attempt.shownPath, .mayRepeatEdit = true}};
  for (const Work& voter : voters)
    graded.push_back({gradeAttempt(store, voter), voter.attempt.shownPath, true});
  explainers_.at(work.attempt.problem).explain(graded, {}, {});
  const Verdict& verdict = graded[0].graded.verdict;
  Attempt attempt = work.attempt;
  AttemptResult& result = attempt.result.emplace(resultOf(graded[0].graded));
  result.isExplained = result.isRepairSought = true;
  const Annotation* repair = verdict.first(Annotation::Repair);
  if (const auto checked = repair != nullptr ? checkRepair(store, work, *repair) : std::nullopt)
    result.repair = checked->stored();
  stopIfInterrupted();
  sink(verdict, attempt);
}

void Pipeline::grade(const store::Store& store, const std::vector<Work>& works, const Sink& sink,
                     const std::stop_token& stop) {
  const auto deliver = [&](const grading::Graded& graded, Attempt attempt) {
    stopIfInterrupted();
    attempt.result = resultOf(graded);
    attempt.result->isExplained = explains_;
    sink(graded.verdict, attempt);
  };
  std::vector<const Work*> order;
  for (const Work& work : works) {
    if (explains_ || !isCurrent(work.attempt)) {
      order.push_back(&work);
      continue;
    }
    Verdict verdict = storedVerdictOf(store, work.attempt);
    verdict.student = work.student;
    sink(verdict, work.attempt);
  }

  std::vector<grading::Graded> toExplain(explains_ ? works.size() : 0);
  Stage judging(session_.status, "Grading", order.size());
  const std::vector<std::function<void()>> headers = planBuilds(store, order);
  execution_.pool.forEach(headers.size() + order.size(), [&](std::size_t index) {
    if (stop.stop_requested()) return;
    if (index < headers.size()) return headers[index]();
    const Work& work = *order[index - headers.size()];
    grading::Graded graded = gradeAttempt(store, work);
    if (explains_)
      toExplain[&work - works.data()] = std::move(graded);
    else
      deliver(graded, work.attempt);
    judging.advance();
  });
  if (!explains_ || stop.stop_requested()) return;

  // Programs are explained a problem at a time, since those that were accepted help with the others.
  Stage explaining(session_.status, "Explaining", toExplain.size());
  execution_.pool.forEach(problems_.size(), [&](std::size_t problem) {
    const std::string& name = problems_[problem].name;
    std::vector<const Attempt*> attempts;
    std::vector<explain::GradedWork> graded;
    for (std::size_t index = 0; index < works.size(); ++index) {
      if (works[index].attempt.problem != name) continue;
      attempts.push_back(&works[index].attempt);
      graded.push_back({std::move(toExplain[index]), attempts.back()->shownPath});
    }
    explainers_.at(name).explain(
        graded, [&] { explaining.advance(); }, stop);
    for (std::size_t at = 0; at < graded.size() && !stop.stop_requested(); ++at)
      deliver(graded[at].graded, *attempts[at]);
  });
}

void gradeUnlessCurrent(Session& session, store::Store& store, const std::map<std::int64_t, Work>& works) {
  if (works.empty()) return;
  Pipeline pipeline(session);
  std::vector<Work> due;
  for (const auto& entry : works) {
    Work work = entry.second;
    if (session.options.noCache) work.attempt.result.reset();
    if (!pipeline.isCurrent(work.attempt)) due.push_back(std::move(work));
  }
  pipeline.grade(store, due, pipeline.savingIn(store));
}

Verdict storedVerdictOf(const store::Store& store, const Attempt& attempt) {
  Verdict verdict =
      report::verdictFromJson(store.verdictJsonOf(attempt.id, attempt.result && attempt.result->isHeld),
                              fmt::format("attempt {}", attempt.id));
  verdict.problem = attempt.problem;  // It may have been renamed.
  return verdict;
}

}  // namespace judge::session
