#pragma once

#include "lms/json_fields.hpp"
#include "lms/site.hpp"

namespace judge::lms {

/// An error that Moodle itself reported, which it does with status 200.
class MoodleError : public SiteError {
 public:
  MoodleError(std::string_view its, const std::string& message) : SiteError("{}", message), code(its) {}

  std::string code;  ///< Unlike the message, it is the same in every language.
};

/// Moodle's web services, as far as the token of its own app reaches.
class MoodleService {
 public:
  using Json = nlohmann::json;

  /// What one of several calls gave.
  struct Answer {
    Json value;
    std::optional<MoodleError> error;
  };

  MoodleService(std::string root, HttpClient& client) : root_(std::move(root)), client_(client) {}

  /// Comments and online text come as they are stored, so that they can be sent back unchanged. Every call
  /// that we make can be repeated without harm.
  Json call(const std::string& function, const Json& arguments);

  /// Calls `function` for each of `arguments`, in one request where the site allows that.
  std::vector<Answer> callEach(const std::string& function, const std::vector<Json>& arguments);

  /// A form to one of Moodle's scripts, with the token in `tokenField` if there is one.
  HttpRequest form(const std::string& script, const Fields& fields, const std::string& tokenField = "") const;
  Json send(const HttpRequest& request);

  /// All of a file. With `saveAs` it goes there, and nothing is returned.
  std::string fetch(const SiteFile& file, const fs::path& saveAs = {});

  /// Adds a file to the teacher's draft area `draft`, or to a new one if that is 0, and returns the area.
  std::int64_t upload(const std::string& path, std::string bytes, std::int64_t draft);

  const std::string& root() const { return root_; }
  std::string quoted(std::string_view text) const { return client_.quoted(text); }

  /// Turns a reply that lacks what `read` needs into a SiteError.
  template <class Read>
  auto reading(const Read& read) {
    try {
      return read();
    } catch (const Json::exception& fault) {
      throw SiteError("{} gave a reply that is not like Moodle's: {}", root_, quoted(fault.what()));
    }
  }

 private:
  MoodleError errorIn(const Json& reply) const;
  void throwIfError(const Json& reply) const;
  void addBatch(const std::string& function, const std::vector<Json>& arguments,
                std::vector<Answer>& answers);

  std::string root_;
  HttpClient& client_;
  bool takesBatches_ = true;
};

/// The name of a group or an assignment, which comes as HTML.
std::string moodleNameIn(std::string html);

/// The files in one file area of a submission's or a mark's `plugins`, each named with its folders.
std::vector<SiteFile> moodleFilesIn(const nlohmann::json& plugins, std::string_view area);

/// The text of one of their editors.
std::string moodleTextIn(const nlohmann::json& plugins, std::string_view editor);

}  // namespace judge::lms
