#include "lms/canvas_comments.hpp"

#include <algorithm>

namespace judge::lms {
namespace {

constexpr std::string_view kCanvasSignature = "[judge]";

/// Canvas takes 65,535 characters, and escaping may make five of one.
std::string fittedToCanvas(const std::string& text) {
  constexpr std::size_t kLongest = 12'000;
  return shortened(trimmed(printable(text)), kLongest);
}

/// Canvas drops the line breaks when it turns a comment into plain text.
std::string withSingleSpaces(const std::string& text) {
  return joined(splitWords(replaced(text, "\u00a0", " ")), " ");
}

}  // namespace

Fields canvasCommentFields() {
  return {{"include[]", "submission_comments"}, {"include[]", "submission_html_comments"}};
}

bool hasCanvasHtmlComments(const CanvasApi::Json& submission) {
  return submission.contains("submission_html_comments");
}

std::vector<CanvasComment> canvasCommentsIn(const CanvasApi& api, const CanvasApi::Json& submission,
                                            const std::set<std::string>& students) {
  std::map<std::string, std::string> html;
  for (const CanvasApi::Json& each : CanvasApi::listIn(submission, "submission_html_comments"))
    html[CanvasApi::idIn(each, "id")] = CanvasApi::textIn(each, "comment");
  std::vector<CanvasComment> ours;
  for (const CanvasApi::Json& each : submission.at("submission_comments")) {
    const std::string plain = CanvasApi::textIn(each, "comment");
    const std::string text = withSingleSpaces(plain);
    const std::string author = CanvasApi::idIn(each, "author_id");
    if (author.empty() || students.contains(author) || !text.ends_with(kCanvasSignature)) continue;
    CanvasComment& comment = ours.emplace_back();
    comment.id = CanvasApi::idIn(each, "id");
    comment.text = trimmed(std::string_view(text).substr(0, text.size() - kCanvasSignature.size()));
    comment.source = html.contains(comment.id) ? html[comment.id] : plain;
    comment.isEdited = !CanvasApi::textIn(each, "edited_at").empty();
    if (const auto& files = CanvasApi::listIn(each, "attachments"); !files.empty()) {
      comment.pageId = CanvasApi::idIn(files[0], "id");
      comment.page = api.fileIn(files[0]);
    }
  }
  std::ranges::sort(ours, {}, [](const CanvasComment& each) { return std::pair(each.id.size(), each.id); });
  return ours;
}

std::string canvasCommentSource(const std::string& text, bool isHtml) {
  std::string source = fittedToCanvas(text);
  source.append(source.empty() ? "" : "\n\n").append(kCanvasSignature);
  return isHtml ? replaced(replaced(escapedHtml(source), "  ", "&nbsp; "), "\n", " <br>") : source;
}

std::string canvasCommentAsHeld(const std::string& text) {
  return withSingleSpaces(fittedToCanvas(text));
}

}  // namespace judge::lms
