#include "source/notebook_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"

namespace judge::source {
namespace {

/// Keeps the code and drops the outputs as they pass, since those can be most of the file.
class NotebookParts : public nlohmann::json_sax<nlohmann::json> {
 public:
  std::string script;
  std::string language;
  std::string kernelLanguage;
  std::uint64_t version = 0;
  bool hasCells = false;
  std::size_t brokenAt = 0;

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }

  bool number_unsigned(number_unsigned_t value) override {
    if (path_ == "/nbformat") version = value;
    return true;
  }

  bool string(string_t& text) override {
    if (path_ == "/metadata/language_info/name") language = text;
    if (path_ == "/metadata/kernelspec/language") kernelLanguage = text;
    const std::string_view field = fieldOfCell();
    if (field == "/cell_type") isCode_ = text == "code";
    if (field == "/language" && language.empty()) language = text;
    if (field == "/source" || field == "/source[" || field == "/input") code_ += text;
    if (field == "/input[") {
      // Early writers of version 3 left out the ends of lines.
      if (inputLines_++ > 0 && !code_.ends_with('\n')) code_ += '\n';
      if (text.empty()) code_ += '\n';
      code_ += text;
    }
    return true;
  }

  bool key(string_t& name) override {
    constexpr std::size_t kLongestKey = 20;
    path_.resize(open_.back());
    path_ += "/" + (name.size() > kLongestKey || name.find_first_of("/[") != name.npos ? "" : name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override { return enter(""); }

  bool start_array(std::size_t /*size*/) override {
    hasCells = hasCells || path_ == "/cells" || path_ == "/worksheets";
    return enter("[");
  }

  bool end_object() override {
    end_array();
    if (path_ == kCell || path_ == kOldCell) endCell();
    return true;
  }

  bool end_array() override {
    path_.resize(open_.back());
    open_.pop_back();
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    brokenAt = position;
    return false;
  }

 private:
  static constexpr std::string_view kCell = "/cells[";
  static constexpr std::string_view kOldCell = "/worksheets[/cells[";

  bool enter(const char* mark) {
    constexpr std::size_t kDeepestValue = 1000;
    open_.push_back(path_.size());
    path_ += mark;
    return open_.size() < kDeepestValue;
  }

  std::string_view fieldOfCell() const {
    for (const std::string_view cell : {kCell, kOldCell}) {
      if (path_.starts_with(cell)) return std::string_view(path_).substr(cell.size());
    }
    return "";
  }

  void endCell() {
    ++cells_;
    // Python ends a line at a lone CR too, and takes no source with a zero byte.
    std::string code = replaced(replaced(std::exchange(code_, ""), "\r\n", "\n"), "\r", "\n");
    code = replaced(std::move(code), std::string(1, '\0'), "\uFFFD");
    if (std::exchange(isCode_, false) && !trimmed(code).empty()) script += cellText(cells_, code);
    inputLines_ = 0;
  }

  std::string path_;               ///< Of the current value, with a bracket for each list.
  std::vector<std::size_t> open_;  ///< The size of `path_` at each open list or object.
  std::string code_;
  bool isCode_ = false;
  int inputLines_ = 0;
  int cells_ = 0;
};

std::string faultOfNotebook(const NotebookParts& parts, bool isJson, std::string_view text) {
  if (!trimmed(text).starts_with('{') || (isJson && parts.version == 0))
    return "is not a notebook; save it from Jupyter or Colab as an .ipynb file";
  if (!isJson && parts.brokenAt == 0) return "is damaged: its JSON is nested too deeply";
  if (!isJson) {
    return fmt::format("is damaged: its JSON breaks off at line {}; save it again",
                       1 + std::ranges::count(text.substr(0, parts.brokenAt - 1), '\n'));
  }
  if (parts.version != 3 && parts.version != 4)
    return fmt::format("has version {} of the notebook format, and only 3 and 4 can be read", parts.version);
  if (!parts.hasCells) return "is damaged: it has no list of cells; save it again";
  const std::string& language = parts.kernelLanguage.empty() ? parts.language : parts.kernelLanguage;
  if (language.empty() || contains(lowerAscii(language), "python")) return "";
  return fmt::format("is a notebook for {}, and only those for Python can be graded",
                     printableLine(shortened(language, 40)));
}

}  // namespace

Notebook readNotebook(const std::string& name, const std::string& bytes, const std::string& stated) {
  const std::string text = lossyText(bytes, stated);
  NotebookParts parts;
  const bool isJson = nlohmann::json::sax_parse(text, &parts);
  const std::string fault = faultOfNotebook(parts, isJson, text);
  return {std::move(parts.script), fault.empty() ? "" : printableLine(name) + " " + fault};
}

}  // namespace judge::source
