#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/annotation.hpp"

// The judge speaks English. For what a student reads, data/messages.yaml has each annotation in other
// languages, and data/report/lang/CODE.yaml the phrases of pages and the messages that are stored without a
// key.

namespace judge::report {

using base::kEnglish;

/// English, and each language that has a file.
std::vector<std::string> pageLanguages();

/// A fixed phrase of a page. One that the language lacks is a JudgeError, since every page would show it.
std::string translatedPhrase(std::string_view phrase, const std::string& language);

/// Each line that is a message of the judge's, with its values carried over. Other lines, such as a
/// compiler's or a checker's, stay. So a verdict holds the same messages whatever --lang is.
std::string translatedMessage(std::string_view message, const std::string& language);

/// Rendered from its messages. Another release may have stored none, or keys that this one lacks: then its
/// text is translated.
std::string translatedText(const Annotation& annotation, const std::string& language);

}  // namespace judge::report
