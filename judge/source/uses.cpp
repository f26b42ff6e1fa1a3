#include "source/uses.hpp"

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/facts.hpp"
#include "source/lexer.hpp"

namespace judge::source {
namespace {

/// A name with all that qualifies it where it stands, its parts joined by dots.
struct Mention {
  std::string path;
  int line = 0;
  bool isMember = false;  ///< Of a value: `list.sort` in C++, or `f().sort` anywhere.
  bool isImport = false;
};

/// What one file names, includes and defines.
struct FileMentions {
  std::string file;
  Syntax syntax = Syntax::C;
  std::vector<Mention> mentions;
  std::vector<Mention> includes;
  std::vector<std::string> openScopes;  ///< What `import a.*` or `from a import *` opens.
  WordSet functions;
};

class MentionReader {
 public:
  /// It trusts no condition that a macro could change.
  MentionReader(const SourceFile& file, Syntax syntax)
      : tokens_(liveTokensOf(file.text, syntax, Macros::Unknown)), found_{file.name, syntax} {}

  FileMentions read() && {
    while (at_ < tokens_.size()) {
      const Token& token = tokens_[at_];
      if (token.startsLine || token.text == ";" || token.text == ":") {
        importing_ = false;
        importedFrom_.clear();
      }
      if (token.kind == TokenKind::HeaderName && token.text.size() > 2) {
        found_.includes.push_back(
            {std::string(trimmed(token.text.substr(1, token.text.size() - 2))), token.line});
      }
      if (token.text == "*" && importing_)
        found_.openScopes.push_back(importedFrom_.empty() ? lastPath() : importedFrom_);
      if (token.isWord()) {
        readName();
      } else {
        ++at_;
      }
    }
    return std::move(found_);
  }

 private:
  std::string_view textAt(std::size_t at) const { return at < tokens_.size() ? tokens_[at].text : ""; }
  std::string lastPath() const { return found_.mentions.empty() ? "" : found_.mentions.back().path; }

  void readName() {
    constexpr std::size_t kLongestPath = 400;
    const std::size_t first = at_++;
    const std::string_view before = textAt(first - 1);
    const std::string_view joiner = found_.syntax == Syntax::C ? "::" : ".";
    Mention mention{std::string(textAt(first)), tokens_[first].line, before == "." || before == "->"};
    if (found_.syntax == Syntax::Python && before == "as" && importing_) {
      aliases_[mention.path] = found_.mentions[found_.mentions.size() - 2].path;
    } else if (const auto alias = aliases_.find(mention.path); alias != aliases_.end() && !mention.isMember) {
      found_.mentions.push_back(mention);
      mention.path = alias->second;
    }
    if (tokens_[first].kind == TokenKind::Identifier || found_.syntax != Syntax::C) {
      const auto continues = [&] {
        return textAt(at_) == joiner || (found_.syntax == Syntax::Java && textAt(at_) == "::");
      };
      for (; continues() && at_ + 1 < tokens_.size() && tokens_[at_ + 1].isWord() &&
             mention.path.size() < kLongestPath;
           at_ += 2) {
        mention.path.append(".").append(textAt(at_ + 1));
      }
    }
    if (found_.syntax == Syntax::C && isDefinition(first)) found_.functions.insert(mention.path);
    if (found_.syntax != Syntax::C) noteImport(mention, first);
    found_.mentions.push_back(std::move(mention));
  }

  void noteImport(Mention& mention, std::size_t first) {
    if (mention.path == "import") {
      importing_ = true;
      if (afterFrom_ + 1 == found_.mentions.size()) importedFrom_ = lastPath();
    } else if (mention.path == "from") {
      afterFrom_ = found_.mentions.size() + 1;
    } else if (importing_ && mention.path != "as" && textAt(first - 1) != "as") {
      if (!importedFrom_.empty()) mention.path.insert(0, importedFrom_ + ".");
      mention.isImport = true;
    }
    const bool namesModule = textAt(first - 1) == "from" && textAt(at_) == "import";
    mention.isImport = mention.isImport || namesModule;
  }

  /// Whether the name that starts at `first` has a type before it, and parameters and a body after it.
  bool isDefinition(std::size_t first) const {
    constexpr std::size_t kMostParameterTokens = 200;
    if (first == 0 || textAt(at_) != "(") return false;
    const Token& before = tokens_[first - 1];
    if (!before.isWord() && before.text != "*" && before.text != "&" && before.text != ">") return false;
    int depth = 0;
    for (std::size_t at = at_; at < at_ + kMostParameterTokens; ++at) {
      depth += static_cast<int>(textAt(at) == "(") - static_cast<int>(textAt(at) == ")");
      if (depth == 0)
        return textAt(at + 1) == "{" || textAt(at + 1) == "const" || textAt(at + 1) == "noexcept";
    }
    return false;
  }

  Tokens tokens_;
  FileMentions found_;
  std::size_t at_ = 0;
  bool importing_ = false;
  std::size_t afterFrom_ = std::string::npos - 1;  ///< The index of the mention that follows `from`.
  std::string importedFrom_;
  std::map<std::string, std::string> aliases_;
};

/// Whether the parts of `inner` follow each other in `path`.
bool holdsParts(const std::string& path, const std::string& inner) {
  return ("." + path + ".").find("." + inner + ".") != std::string::npos;
}

bool startsWithParts(const std::string& path, const std::string& start) {
  return (path + ".").starts_with(start + ".");
}

/// Whether the mention means `name` through `import a.*`.
bool isInOpenScope(const FileMentions& file, const Mention& mention, const std::string& name) {
  return !mention.isMember && std::ranges::any_of(file.openScopes, [&](const std::string& scope) {
    return !holdsParts(scope, name) && holdsParts(scope + "." + mention.path, name);
  });
}

bool usesName(const FileMentions& file, const Mention& mention, const std::string& name, const WordSet& own) {
  if (holdsParts(mention.path, name)) return true;
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos || mention.isMember) return false;
  if (file.syntax != Syntax::C) {
    // java.util.Arrays.sort is written Arrays.sort.
    const std::string lastTwo = name.substr(name.rfind('.', dot - 1) + 1);
    return (file.syntax == Syntax::Java && startsWithParts(mention.path, lastTwo)) ||
           isInOpenScope(file, mention, name);
  }
  // C++ finds std::sort with no qualifier, unless the program has a sort of its own.
  const std::string last = name.substr(dot + 1);
  if (startsWithParts(mention.path, last)) return !own.contains(last);
  return startsWithParts(mention.path, name.substr(0, name.find('.'))) && holdsParts(mention.path, last);
}

bool usesModule(const FileMentions& file, const Mention& mention, const std::string& module) {
  if (file.syntax == Syntax::Python) return mention.isImport && startsWithParts(mention.path, module);
  return file.syntax == Syntax::Java &&
         (startsWithParts(mention.path, module) || isInOpenScope(file, mention, module));
}

/// <cstring> is <string.h>, and GCC's <bits/stdc++.h> is every header of C++.
bool bringsHeader(const std::string& included, const std::string& header) {
  const auto inCpp = [](const std::string& name) { return name.ends_with(".h") ? "c" + stemOf(name) : name; };
  if (included == "bits/stdc++.h" && header.find('.') == std::string::npos) return true;
  return inCpp(fs::path(included).lexically_normal()) == inCpp(header);
}

std::vector<FileMentions> mentionsOf(const SourceFiles& files) {
  std::vector<FileMentions> all;
  WordSet included;
  for (const SourceFile& file : files) {
    if (syntaxOf(file.name) == Syntax::Unknown) continue;
    all.push_back(MentionReader(file, syntaxOf(file.name)).read());
    for (const Mention& include : all.back().includes) included.insert(includedFileName(include.path));
  }
  for (const SourceFile& file : files) {
    if (syntaxOf(file.name) == Syntax::Unknown && included.contains(includedFileName(file.name))) {
      all.push_back(MentionReader(file, Syntax::C).read());
    }
  }
  return all;
}

}  // namespace

std::vector<Use> usesAmong(const SourceFiles& files, const std::vector<std::string>& names,
                           const std::vector<std::string>& headers) {
  const std::vector<FileMentions> mentioned = mentionsOf(files);
  WordSet own;
  for (const FileMentions& file : mentioned) own.insert(file.functions.begin(), file.functions.end());
  std::vector<Use> uses;
  for (const FileMentions& file : mentioned) {
    const auto firstOfFile = std::ssize(uses);
    const auto add = [&](const std::string& what, const std::vector<Mention>& mentions, const auto& isUse) {
      int lastLine = 0;
      for (const Mention& mention : mentions) {
        if (mention.line != lastLine && isUse(mention))
          uses.push_back({what, file.file, lastLine = mention.line});
      }
    };
    for (const std::string& name : names) {
      const std::string path = replaced(name, "::", ".");
      add(name, file.mentions, [&](const Mention& mention) { return usesName(file, mention, path, own); });
    }
    for (const std::string& header : headers) {
      add(header, file.includes, [&](const Mention& include) { return bringsHeader(include.path, header); });
      add(header, file.mentions, [&](const Mention& mention) { return usesModule(file, mention, header); });
    }
    std::ranges::stable_sort(uses.begin() + firstOfFile, uses.end(), {}, &Use::line);
  }
  return uses;
}

}  // namespace judge::source
