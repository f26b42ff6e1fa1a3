#include "session/pipeline.hpp"

#include <numeric>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace judge::session {

Pipeline::Pipeline(Session& session, const explain::ExplainOptions& explain)
    : session_(session), bench_(session.bench()), explains_(explain.enabled) {
  const std::vector<package::Problem>& problems = session.problems;
  const auto warn = [&status = session.status](const std::string& text) { status.warn(text); };
  for (const package::Problem& problem : problems) graders_.try_emplace(problem.name);
  bench_.pool.forEach(problems.size(), [&](std::size_t index) {
    graders_.at(problems[index].name) =
        std::make_unique<grading::PreparedProblem>(bench_, problems[index], session.options.grading);
  });
  for (const auto& [name, prepared] : graders_) explainers_.try_emplace(name, *prepared, explain, warn);
}

std::vector<std::size_t> Pipeline::planBuilds(const std::vector<Submission>& submissions, Queue& queue) {
  std::vector<build::FastBuild::PchCandidates> wanted(submissions.size());
  bench_.pool.forEach(submissions.size(), [&](std::size_t index) {
    try {
      const auto request =
          grading::buildRequestOf(grader(submissions[index].problem), session_.read(submissions[index]));
      wanted[index] = bench_.builder.pchCandidatesOf(request);
    } catch (const std::exception&) {
      return;  // Grading meets the same fault, and reports it.
    }
  });
  const auto toBuild = bench_.builder.fast().preparationsFor(wanted, bench_.pool.size());
  for (const auto& prepare : toBuild) {
    queue.add([prepare] {
      try {
        prepare();
      } catch (const JudgeError&) {
        return;  // The programs compile without it.
      }
    });
  }

  std::vector<std::size_t> order(submissions.size());
  std::iota(order.begin(), order.end(), 0);
  // Programs that gain least from a header go first, so that no core waits for one. With no header to wait
  // for, the slowest go first, so that the cores finish together.
  const int direction = toBuild.empty() ? -1 : 1;
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return direction * wanted[at].cost(); });
  return order;
}

void Pipeline::grade(const Class& found, const Sink& sink, const std::stop_token& stop) {
  for (const UndecidedWork& work : found.undecided) {
    Verdict verdict = grading::gradeSubmission(grader(work.problem), {.doubt = work.reason}).verdict;
    verdict.student = work.student;
    sink(verdict, {});
  }
  const std::vector<Submission>& submissions = found.submissions;
  const auto deliver = [&](const grading::Graded& graded, std::size_t index) {
    stopIfInterrupted();
    sink(graded.verdict, submissions[index].path);
  };

  Queue queue;
  std::vector<grading::Graded> toExplain(explains_ ? submissions.size() : 0);
  Stage judging(session_.status, "Grading", submissions.size());
  for (const std::size_t index : planBuilds(submissions, queue)) {
    queue.add([&, index] {
      grading::Graded graded =
          grading::gradeSubmission(grader(submissions[index].problem), session_.read(submissions[index]));
      graded.verdict.student = submissions[index].student;
      if (explains_) {
        toExplain[index] = std::move(graded);
      } else {
        deliver(graded, index);
      }
      judging.advance();
    });
  }
  queue.drain(bench_.pool, stop);
  if (!explains_ || stop.stop_requested()) return;

  // Programs are explained a problem at a time, since those that were accepted help with the others.
  Stage explaining(session_.status, "Explaining", toExplain.size());
  for (const package::Problem& problem : session_.problems) {
    queue.add([&] {
      std::vector<std::size_t> indices;
      std::vector<explain::GradedWork> works;
      for (std::size_t index = 0; index < submissions.size(); ++index) {
        if (submissions[index].problem != problem.name) continue;
        indices.push_back(index);
        works.push_back({std::move(toExplain[index]), submissions[index].shownPath});
      }
      explainer(problem.name)
          .explain(
              works, [&] { explaining.advance(); }, stop);
      for (std::size_t at = 0; at < works.size() && !stop.stop_requested(); ++at)
        deliver(works[at].graded, indices[at]);
    });
  }
  queue.drain(bench_.pool, stop);
}

Verdict Pipeline::grade(const Submission& submission) {
  Verdict result;
  grade({.submissions = {submission}}, [&](const Verdict& verdict, const fs::path&) { result = verdict; });
  return result;
}

}  // namespace judge::session
