#include "importers/shell.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.hpp"

namespace judge::importers {
namespace {

bool isAssignment(const std::string& word) {
  const auto end =
      std::ranges::find_if(word, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  return end != word.begin() && end != word.end() && *end == '=';
}

class ShellReader {
 public:
  explicit ShellReader(const std::string& script) : text_(script) {
    while (at_ < text_.size()) step();
    endCommand();
  }

  std::vector<ShellCommand> take() { return std::move(commands_); }

 private:
  struct Word {
    std::string text;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  bool sees(std::string_view part) const { return text_.compare(at_, part.size(), part) == 0; }
  bool seesOneOf(std::string_view marks) const {
    return at_ < text_.size() && contains(marks, {&text_[at_], 1});
  }
  bool isInTest() const { return !words_.empty() && words_[0].text == "[[" && words_.back().text != "]]"; }
  void skipToLineEnd() { at_ = std::min(text_.find('\n', at_), text_.size()); }

  void step() {
    if (sees("\\\n")) {
      at_ += 2;
    } else if (seesOneOf(" \t\r") || (isInTest() && seesOneOf("&|()<>"))) {
      ++at_;
    } else if (sees("#")) {
      skipToLineEnd();
    } else if (seesOneOf("<>") || sees("&>")) {
      readRedirection();
    } else if (seesOneOf("\n;&|()")) {
      // Before these stands the name of a function, or a pattern of `case`.
      if (sees("(") || (sees(")") && openCases_ > 0)) words_.clear();
      endCommand();
      if (text_[at_++] == '\n') skipDocuments();
    } else {
      addWord(readWord());
    }
  }

  void addWord(Word word) {
    static const std::vector<std::string> keywords{"if", "then", "elif", "else", "fi", "while", "until",
                                                   "do", "done", "esac", "!",    "{",  "}",     "time"};
    if (seesOneOf("<>") && word.text.size() == 1 &&
        std::isdigit(static_cast<unsigned char>(word.text[0])) != 0)
      return;
    if (words_.empty() && word.text == "case") ++openCases_;
    if (words_.empty() && word.text == "esac") --openCases_;
    if (!words_.empty() || !isOneOf(word.text, keywords)) words_.push_back(std::move(word));
  }

  Word readWord() {
    Word word{.begin = at_};
    char quote = 0;
    int depth = 0;
    for (; at_ < text_.size() && (quote != 0 || depth > 0 || !seesOneOf(" \t\r\n;&|()<>")); ++at_) {
      const char c = text_[at_];
      if (c == '\\' && quote != '\'' && at_ + 1 < text_.size()) {
        if (text_[++at_] != '\n') word.text += text_[at_];
      } else if (quote != 0 ? c == quote : seesOneOf("'\"`")) {
        quote = quote != 0 ? '\0' : c;
        if (c == '`') word.text += c;
      } else {
        if (quote == 0 && (sees("$(") || sees("=("))) {
          word.text += text_[at_++];
          ++depth;
        } else if (quote == 0 && depth > 0 && seesOneOf("()")) {
          depth += c == '(' ? 1 : -1;
        }
        word.text += text_[at_];
      }
    }
    word.end = at_;
    return word;
  }

  void readRedirection() {
    const std::size_t begin = at_;
    while (seesOneOf("<>&")) ++at_;
    const std::string mark = text_.substr(begin, at_ - begin);
    if (mark == "<<" && sees("-")) ++at_;
    while (seesOneOf(" \t")) ++at_;
    const std::string target = readWord().text;
    if (mark == "<<") documentEnds_.push_back(target);
    writesFile_ = writesFile_ || (mark.ends_with('>') && !target.starts_with("/dev/"));
    if (!words_.empty()) firstRedirection_ = std::min(firstRedirection_, begin);
  }

  void skipDocuments() {
    for (const std::string& end : std::exchange(documentEnds_, {})) {
      for (bool isOver = false; !isOver && at_ < text_.size();) {
        const std::size_t begin = at_;
        skipToLineEnd();
        isOver = trimmed(std::string_view(text_).substr(begin, at_ - begin)) == end;
        at_ = std::min(at_ + 1, text_.size());
      }
    }
  }

  void endCommand() {
    const std::vector<Word> words = std::exchange(words_, {});
    const std::size_t redirection = std::exchange(firstRedirection_, std::string::npos);
    ShellCommand command{.writesFile = std::exchange(writesFile_, false)};
    for (const Word& word : words) {
      if (command.words.empty()) {
        command.hasSudo = command.hasSudo || word.text == "sudo";
        if (isOneOf(word.text, {"sudo", "env"}) || word.text.starts_with('-') || isAssignment(word.text))
          continue;
        command.programBegin = word.begin;
      }
      if (command.words.empty() || word.end <= redirection) command.end = word.end;
      command.words.push_back(word.text);
    }
    if (command.words.empty() || isOneOf(command.words[0], {"for", "case", "function"})) return;
    command.begin = words[0].begin;
    for (; counted_ < command.begin; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    command.line = line_;
    commands_.push_back(std::move(command));
  }

  const std::string& text_;
  std::size_t at_ = 0;
  std::size_t counted_ = 0;
  int line_ = 1;
  int openCases_ = 0;
  std::vector<Word> words_;
  std::size_t firstRedirection_ = std::string::npos;
  bool writesFile_ = false;
  std::vector<std::string> documentEnds_;
  std::vector<ShellCommand> commands_;
};

}  // namespace

std::string ShellCommand::script() const {
  if (!isOneOf(program(), {"bash", "sh", "source", ".", "python", "python3", "node", "ruby", "perl", "php"}))
    return words[0];
  const auto file = std::find_if(words.begin() + 1, words.end(), [](const std::string& word) {
    return !word.starts_with('-') || word == "-m" || word == "-c";
  });
  return file == words.end() || file->starts_with('-') ? words[0] : *file;
}

std::vector<ShellCommand> commandsOf(const std::string& script) {
  return ShellReader(script).take();
}

std::string withoutCommands(const std::string& script,
                            const std::function<bool(const ShellCommand&)>& isDropped) {
  std::string kept;
  std::size_t from = 0;
  for (const ShellCommand& command : commandsOf(script)) {
    const bool drops = isDropped(command);
    if (!drops && !command.hasSudo) continue;
    kept += script.substr(from, command.begin - from) + (drops ? "true" : "");
    from = drops ? command.end : command.programBegin;
  }
  return kept + script.substr(from);
}

}  // namespace judge::importers
