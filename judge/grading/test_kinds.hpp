#pragma once

#include "build/program.hpp"
#include "grading/compare.hpp"
#include "package/scoring.hpp"

namespace judge::grading {

class Grader;

/// A test with its content, which need not be in any file.
struct TestData {
  package::TestCase test;  ///< The name and the arguments.
  job::Blob input;
  job::Blob answer;
  job::Blobs files;          ///< For the program's working folder.
  job::Blobs expectedFiles;  ///< What the program must leave there.
};

/// Reads and hashes a test's files. An answer that does not exist yet is empty.
TestData dataOf(const package::TestCase& test);

/// What was made of a run: by the comparison, by a checker, or by how it ended.
struct Judgement {
  Result verdict = Result::JE;  ///< From a checker: AC, WA or JE.
  std::string message;
  package::TestCredit credit;
  job::Blobs feedback;                     ///< The checker's files, such as judgemessage.txt.
  bool cached = true;                      ///< Whether it took no new run.
  std::optional<Difference> difference;    ///< If the comparison found one.
  std::optional<std::string> teamMessage;  ///< For the student, where `message` is for the teacher alone.
};

/// One program on one test.
struct TestRun {
  TestResult result;
  package::TestCredit credit;
  job::Outcome outcome;  ///< Of its last pass.
  job::Blobs feedback;
};

/// One pass of a program over a test.
struct TestContext {
  Grader& grader;
  const build::Program& program;
  const TestData& data;
  const sandbox::Limits& limits;
  job::Blobs feedback;  ///< What the checker left in the pass before.

  /// The TLE, MLE, OLE or RTE of a run that did not end well.
  std::optional<Judgement> failureOf(const job::Outcome& outcome) const;
};

/// What a kind of test gives for a context.
struct Judged {
  job::Outcome outcome;  ///< The program's.
  Judgement judgement;
  std::optional<Evidence> evidence;  ///< Only a failed test needs it.
};

/// Runs the context as its kind of test. Each kind is a type with `Judged run(const TestContext&)`.
TestRun runOnce(const TestContext& context);

}  // namespace judge::grading
