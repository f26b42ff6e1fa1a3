// Compares output by the rules of Moodle's VPL. The answer lists alternatives, with a line [or] between them:
//
//   "text"         exactly this, and a line break may follow. With * in front, the output ends with it
//   /pattern/im    a POSIX regular expression
//   3 4.5          the numbers in the output. With * in front, its last numbers
//   other text     the last words of the output, whatever the letter case and punctuation
//   [exit code 3]  any output, if the program ends with this code
//
// vpl_run.py adds a line to the output, with the exit code and the place at which the last input was typed.

#include <regex.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

using std::string;

const int kAccepted = 42;
const int kRejected = 43;

string contentOf(std::istream&& stream) {
  std::ostringstream content;
  content << stream.rdbuf();
  return content.str();
}

bool endsWith(const string& text, const string& end) {
  return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

struct Number {
  bool isWhole = false;
  long whole = 0;
  double real = 0;
};

/// VPL asks only that a stream gets to the end of the word. So a lone + or - is the number 0.
std::optional<Number> numberIn(const string& word) {
  if (word == "." || word.find_first_of("0123456789+-.") != 0) return std::nullopt;
  Number number;
  number.isWhole = (std::istringstream(word) >> number.whole).eof();
  if (number.isWhole || (std::istringstream(word) >> number.real).eof()) return number;
  return std::nullopt;
}

std::vector<Number> numbersIn(const string& text) {
  std::vector<Number> numbers;
  for (size_t at = 0; (at = text.find_first_of("0123456789+-.", at)) != string::npos;) {
    const string word = text.substr(at, text.find_first_not_of("0123456789+-.eE", at) - at);
    if (const auto number = numberIn(word)) numbers.push_back(*number);
    at += word.size();
  }
  return numbers;
}

bool isOnlyNumbers(string text) {
  std::replace(text.begin(), text.end(), '*', ' ');
  std::istringstream words(text);
  for (string word; words >> word;) {
    if (!numberIn(word)) return false;
  }
  return true;
}

bool agrees(const Number& expected, const Number& got) {
  if (expected.isWhole) return got.isWhole && got.whole == expected.whole;
  const double value = got.isWhole ? got.whole : got.real;
  return std::abs(expected.real == 0 ? value : (expected.real - value) / expected.real) < 1e-4;
}

std::vector<string> wordsIn(string text) {
  for (char& c : text) c = c & 0x80 ? c : std::isalnum(c) ? std::tolower(c) : ' ';
  std::istringstream stream(text);
  std::vector<string> words;
  for (string word; stream >> word;) words.push_back(word);
  return words;
}

bool matchesExactly(const string& text, bool isEnd, const string& output) {
  if (output == text) return true;
  const bool mayEndLine = !text.empty() && text.back() != '\n' && endsWith(output, "\n");
  const string whole = output.substr(0, output.size() - mayEndLine);
  return isEnd ? endsWith(whole, text) : whole == text;
}

bool matchesPattern(const string& expected, const string& output) {
  const size_t end = expected.rfind('/');
  const auto has = [&](char flag) { return expected.find(flag, end) != string::npos; };
  regex_t pattern;
  if (regcomp(&pattern, expected.substr(1, end - 1).c_str(),
              REG_EXTENDED | (has('i') ? REG_ICASE : 0) | (has('m') ? REG_NEWLINE : 0)) != 0) {
    std::cerr << "not a regular expression: " << expected << '\n';
    std::exit(1);
  }
  const bool found = regexec(&pattern, output.c_str(), 0, nullptr, 0) == 0;
  regfree(&pattern);
  return found;
}

/// Names the rule in `rule`.
bool matches(const string& expected, const string& output, string& rule) {
  const bool isEnd = expected[0] == '*';
  if (expected.size() > (isEnd ? 3 : 1) && expected[isEnd] == '"' && expected.back() == '"') {
    rule = isEnd ? "the output does not end with the expected text" : "the output is not exactly the expected text";
    return matchesExactly(expected.substr(1 + isEnd, expected.size() - 2 - isEnd), isEnd, output);
  }
  if (expected.size() > 2 && expected[0] == '/' && expected.rfind('/') > 0) {
    rule = "the output does not match the regular expression";
    return matchesPattern(expected, output);
  }
  if (isOnlyNumbers(expected)) {
    rule = isEnd ? "the output does not end with the expected numbers" : "the output has other numbers than expected";
    const auto wanted = numbersIn(expected), got = numbersIn(output);
    return (isEnd ? got.size() >= wanted.size() : got.size() == wanted.size()) &&
           std::equal(wanted.rbegin(), wanted.rend(), got.rbegin(), agrees);
  }
  rule = "the output does not end with the expected words";
  const auto wanted = wordsIn(expected), got = wordsIn(output);
  return got.size() >= wanted.size() && std::equal(wanted.rbegin(), wanted.rend(), got.rbegin());
}

int main(int argc, char** argv) {
  if (argc < 4) return 1;
  const string answer = contentOf(std::ifstream(argv[2]));
  string output = contentOf(std::move(std::cin));
  const size_t note = output.rfind("\n[exit code ");
  int exitCode = 0;
  size_t lastInput = 0;
  if (note == string::npos ||
      std::sscanf(output.c_str() + note, "\n[exit code %d, last input at %zu", &exitCode, &lastInput) < 1)
    return output == answer ? kAccepted : kRejected;
  output.resize(note);
  const string late = output.substr(std::min(lastInput, note));

  string firstRule;
  for (size_t at = 0, end = 0; end != string::npos; at = end + string("\n[or]\n").size()) {
    end = answer.find("\n[or]\n", at);
    string expected = answer.substr(at, end - at);
    expected.erase(expected.find_last_not_of(" \t\n") + 1);
    string rule = "the exit code is " + std::to_string(exitCode);
    int wanted = 0;
    const bool isCode = std::sscanf(expected.c_str(), "[exit code %d", &wanted) == 1 &&
                        expected == "[exit code " + std::to_string(wanted) + "]";
    if (isCode ? exitCode == wanted : matches(expected, output, rule) || matches(expected, late, rule))
      return kAccepted;
    if (firstRule.empty()) firstRule = rule;
  }
  std::ofstream(string(argv[3]) + "teammessage.txt") << firstRule << '\n';
  return kRejected;
}
