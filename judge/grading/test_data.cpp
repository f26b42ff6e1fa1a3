#include "grading/test_data.hpp"

namespace judge::grading {

TestData dataOf(const package::TestCase& test) {
  TestData data{test, job::Blob::ofFile(test.input)};
  if (fs::exists(test.answer)) data.answer = job::Blob::ofFile(test.answer);
  if (test.files.empty()) return data;
  for (const auto& entry :
       fs::recursive_directory_iterator(test.files, fs::directory_options::follow_directory_symlink)) {
    if (!entry.is_directory())
      data.files.emplace(entry.path().lexically_relative(test.files), job::Blob::ofFile(entry));
  }
  return data;
}

}  // namespace judge::grading
