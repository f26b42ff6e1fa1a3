#pragma once

#include <set>

#include "lms/canvas_api.hpp"

namespace judge::lms {

/// One of ours. A submission has any number of comments, and ours are those of the staff that end in
/// "[judge]".
struct CanvasComment {
  std::string id;
  std::string text;    ///< As canvasCommentAsHeld() gives it.
  std::string source;  ///< What would post it again.
  bool isEdited = false;
  std::string pageId;  ///< Empty if it has no file.
  SiteFile page;
};

/// What a request for submissions needs, so that they have what canvasCommentsIn() reads.
Fields canvasCommentFields();

/// Whether the site that sent this submission takes comments as HTML, which older ones do not.
bool hasCanvasHtmlComments(const CanvasApi::Json& submission);

/// Ours alone, oldest first.
std::vector<CanvasComment> canvasCommentsIn(const CanvasApi& api, const CanvasApi::Json& submission,
                                            const std::set<std::string>& students);

std::string canvasCommentSource(const std::string& text, bool isHtml);
std::string canvasCommentAsHeld(const std::string& text);

}  // namespace judge::lms
