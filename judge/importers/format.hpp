#pragma once

// What each format is given, and where it writes. To add one, declare it here and list it in import.cpp.

#include <functional>

#include "base/error.hpp"
#include "importers/import.hpp"

namespace judge::importers {

/// What the operator named: one file, a folder, or a zip that has been unpacked.
struct Source {
  fs::path named;  ///< As the operator wrote it.
  /// The folder, the one that holds the file, or the zip's content below any wrapper folders.
  fs::path root;
  /// The one file, or all under `root` in order, without hidden files and links that lead out of it.
  std::vector<fs::path> files;
  bool isFile = false;
  bool isZip = false;
  std::string encoding;  ///< Of files that are not Unicode, if the operator stated one.
};

/// Takes the problems of one import.
class Output {
 public:
  explicit Output(fs::path folder) : folder_(std::move(folder)) {}

  /// `write` fills a new folder, named by a number and the title, which must then load as a problem. An
  /// OperatorError from either becomes a refusal, and the import goes on.
  void addProblem(const std::string& title, const std::function<void(const fs::path& folder)>& write);

  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    result_.warnings.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  /// How often addProblem was called.
  std::size_t count() const { return count_; }
  const Import& result() const { return result_; }

 private:
  fs::path folder_;
  std::size_t count_ = 0;
  Import result_;
};

struct Format {
  bool (*recognises)(const Source&);
  /// An OperatorError ends the whole import, and nothing is written.
  void (*convert)(const Source&, Output&);
};

extern const Format kCodeRunner;
extern const Format kFps;
extern const Format kVpl;
extern const Format kGradescope;
extern const Format kClassroom;
extern const Format kOstep;

/// The words of a title in lower case, joined by hyphens: a name for a folder or a test. It may be empty.
std::string slugOf(const std::string& title);

/// For a message: with commas between them, and only the first of very many.
std::string listed(const std::vector<std::string>& names);

/// Names the links of a tree that were not followed.
void warnOfLeftOut(const std::vector<fs::path>& links, Output& output);

/// XML is read into memory, so a small zip that brings much of it is an OperatorError.
void refuseSwollenXml(const Source& source);

}  // namespace judge::importers
