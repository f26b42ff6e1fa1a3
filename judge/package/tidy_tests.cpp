#include <fstream>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

constexpr std::size_t kPieceBytes = 64 * kKiB;

/// Hands over a file in pieces of whole lines, until `take` returns false.
void forEachPiece(const fs::path& file, const std::function<bool(std::string_view)>& take) {
  const UniqueFd fd = openForReading(file);
  std::string buffer(kPieceBytes, '\0');
  std::string pending;
  while (const std::size_t count = readSome(fd.get(), buffer.data(), buffer.size())) {
    const std::string_view part(buffer.data(), count);
    const std::size_t lineEnd = part.rfind('\n') + 1;
    if (lineEnd > 0) {
      if (!take(pending.append(part.substr(0, lineEnd)))) return;
      pending.clear();
    }
    pending.append(part.substr(lineEnd));
  }
  if (!pending.empty()) take(pending);
}

/// How a test's file was saved.
struct Saved {
  Encoding encoding;
  bool isWide = false;  ///< UTF-16 or UTF-32, which cannot be cut into lines byte by byte.
  bool isBinary = false;
  bool isAscii = true;
  bool hasMarks = false;    ///< A BOM, a CR or a Ctrl-Z.
  bool keepsBytes = false;  ///< Only its line ends may change.

  bool isUnicode() const { return isWide || encoding.name == "UTF-8"; }
  bool isRecoded() const { return !isBinary && !isUnicode() && !keepsBytes; }
  /// Whether the task may mean its bytes as they are. An array of small integers looks like UTF-16 or UTF-32.
  bool mayMeanBytes() const { return isRecoded() || (isWide && !encoding.bom); }
};

Saved howSaved(const fs::path& file, const std::string& stated, bool whole) {
  const std::string start = readStart(file, 4 * kKiB);
  Saved saved;
  if (start.find('\0') != std::string::npos || start.starts_with("\xFF\xFE") ||
      start.starts_with("\xFE\xFF")) {
    saved.encoding = encodingOf(start, stated);
    saved.isWide = saved.encoding.name.starts_with("UTF-16") || saved.encoding.name.starts_with("UTF-32");
    saved.isBinary = !saved.isWide;
    saved.isAscii = false;
    return saved;
  }
  saved.hasMarks = start.starts_with("\xEF\xBB\xBF") || contains(start, "\r");
  if (!whole && !saved.hasMarks) return saved;
  forEachPiece(file, [&](std::string_view piece) {
    saved.hasMarks = saved.hasMarks || contains(piece, "\r") || piece.ends_with('\x1a');
    if (isAscii(piece)) return true;
    saved.isAscii = false;
    if (saved.isUnicode() && !isUtf8(piece)) saved.encoding = encodingOf(piece, stated);
    return true;
  });
  return saved;
}

class Tidier {
 public:
  explicit Tidier(Reading& reading) : reading_(reading), problem_(reading.problem) {}

  void tidy(TestCase& test) {
    const bool isFreeForm = !isKattisPackage(problem_) || !test.traits().isFilePair;
    Saved answer;
    if (!test.storedAnswer.empty() && entryExists(test.answer)) {
      answer = howSaved(test.answer, problem_.encoding, true);
      tidyFile(test.answer, answer, isFreeForm);
      test.recoded = answer.mayMeanBytes();
    }
    if (test.storedInput.empty() || (test.generator && !fs::exists(test.input))) return;
    // A package's inputs can be huge, and a checkout on Windows shows in their first lines.
    Saved input = howSaved(test.input, answer.isRecoded() ? answer.encoding.name : problem_.encoding,
                           isFreeForm || !answer.isAscii || answer.hasMarks);
    // Where no letter of the input can be in the answer, the task may be about its bytes.
    input.keepsBytes = !input.isUnicode() && answer.isAscii;
    tidyFile(test.input, input, isFreeForm);
    test.recoded = test.recoded || input.mayMeanBytes();
  }

  void report() {
    if (!forbidden_.empty()) {
      reading_.warn(
          "{}: is not plain UTF-8 with LF line ends, as the format asks; judging uses clean copies of {}",
          forbidden_[0], counted(forbidden_.size(), "such file"));
    }
    for (const auto& [encoding, file] : guessed_) {
      reading_.warn("{}: is not UTF-8, and was read as {}; if that is wrong, pass --encoding", file,
                    encoding);
    }
  }

 private:
  void tidyFile(fs::path& file, const Saved& saved, bool isFreeForm) {
    if (saved.isBinary || !(saved.hasMarks || saved.isWide || saved.isRecoded())) return;
    if (saved.isRecoded() && !saved.encoding.isSure) throw OperatorError("{}: {}", file, kUnknownEncoding);
    const fs::path copy = madeFile(problem_, std::to_string(copies_++));
    std::ofstream out(copy, std::ios::binary);
    if (saved.isWide) {
      out << lossyText(readFile(file), saved.encoding.name);
    } else {
      forEachPiece(file, [&](std::string_view piece) {
        out << (saved.keepsBytes ? withLineFeeds(std::string(piece)) : lossyText(piece, saved.encoding.name));
        return out.good();
      });
    }
    if (!out.flush()) throw JudgeError("cannot write {}: {}", copy, lastError());
    if (saved.isRecoded() && problem_.encoding.empty()) guessed_.emplace(saved.encoding.name, file);
    if (!isFreeForm) forbidden_.push_back(file);
    file = copy;
  }

  Reading& reading_;
  Problem& problem_;
  std::size_t copies_ = 0;
  std::vector<fs::path> forbidden_;
  std::map<std::string, fs::path> guessed_;  ///< The first file in each encoding that nobody stated.
};

}  // namespace

void tidyTests(Reading& reading) {
  Tidier tidier(reading);
  for (TestCase& test : reading.problem.tests) reading.faults.attempt([&] { tidier.tidy(test); });
  tidier.report();
}

}  // namespace judge::package
