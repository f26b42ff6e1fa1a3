#pragma once

#include <string>
#include <string_view>
#include <vector>

// The judge speaks English. data/report/lang/CODE.yaml gives another language for what a student reads.

namespace judge::report {

inline const std::string kEnglish = "en";

/// English, and each language that has a file.
std::vector<std::string> pageLanguages();

/// A fixed phrase of a page. One that the language lacks is a JudgeError, since every page would show it.
std::string translatedPhrase(std::string_view phrase, const std::string& language);

/// Each line that is a message of the judge's, with its values carried over. Other lines, such as a
/// compiler's or a checker's, stay. So a verdict holds the same messages whatever --lang is.
std::string translatedMessage(std::string_view message, const std::string& language);

}  // namespace judge::report
