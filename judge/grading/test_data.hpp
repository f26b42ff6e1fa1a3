#pragma once

#include "job/job.hpp"
#include "model/verdict.hpp"
#include "package/scoring.hpp"

namespace judge::grading {

/// A test with its content, which need not be in any file.
struct TestData {
  package::TestCase test;  ///< The name and the arguments.
  job::Blob input;
  job::Blob answer;
  job::Blobs files;  ///< For the program's working folder.
};

/// Reads and hashes a test's files. An answer that does not exist yet is empty.
TestData dataOf(const package::TestCase& test);

/// What the comparison or the checker made of an output.
struct Judgement {
  Result verdict = Result::JE;  ///< AC, WA or JE.
  std::string message;
  package::TestCredit credit;
  job::Blobs feedback;     ///< The checker's files, such as judgemessage.txt.
  bool cached = true;      ///< Whether it took no new run.
  bool cameFirst = false;  ///< Whether it stands however an interactive program then ended.
};

/// One program on one test.
struct TestRun {
  TestResult result;
  package::TestCredit credit;
  job::Outcome outcome;  ///< Of its last pass.
  job::Blobs feedback;
};

}  // namespace judge::grading
