#include "explain/reduction.hpp"

#include <charconv>
#include <memory>
#include <optional>

#include "base/text.hpp"

namespace judge::explain {
namespace {

using WordRows = std::vector<std::vector<std::string>>;

/// Of the places of one kind. The others come within reach as the input shrinks.
constexpr std::size_t kMostPlaces = 64;

struct Span {
  std::size_t first;
  std::size_t count;
};

/// A number that may say how many of something follow.
struct Counter {
  std::size_t row;
  std::size_t word;
  std::size_t value;
};

std::optional<std::int64_t> integerIn(const std::string& word) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && std::to_string(value) == word ? std::optional(value) : std::nullopt;
}

/// Halves, then quarters, down to single items. The last come first, since others seldom refer to them.
std::vector<Span> spansOf(std::size_t first, std::size_t end) {
  std::vector<Span> spans;
  for (std::size_t count = std::max<std::size_t>(1, (end - first) / 2); count > 0; count /= 2) {
    for (std::size_t taken = 1; taken <= kMostPlaces && taken * count <= end - first; ++taken) {
      spans.push_back({end - taken * count, count});
    }
  }
  return spans;
}

template <class Items>
void eraseSpan(Items& items, Span span) {
  items.erase(items.begin() + span.first, items.begin() + span.first + span.count);
}

class Reducer {
 public:
  explicit Reducer(std::string_view input) {
    for (const std::string& line : splitLines(input)) rows_->push_back(splitWords(line));
    removeRows();
    for (std::size_t row = 0; row < std::min(rows_->size(), kMostPlaces); ++row) removeColumns(row);
    lowerNumbers();
  }

  Candidates candidates;

 private:
  using Edit = std::function<void(WordRows&)>;

  void offer(const Edit& edit) {
    candidates.emplace_back([original = rows_, edit] {
      WordRows rows = *original;
      edit(rows);
      std::string text;
      for (const auto& words : rows) text += joined(words, " ") + "\n";
      return text;
    });
  }

  void offerCounted(const Edit& edit, Counter counter, std::size_t removed) {
    offer([=](WordRows& rows) {
      edit(rows);
      rows[counter.row][counter.word] = std::to_string(counter.value - removed);
    });
  }

  /// The first numbers of the first row, and of the last row before `row` that has another length.
  std::vector<Counter> countersBefore(std::size_t row) const {
    std::size_t heading = row;
    while (heading > 0 && (*rows_)[heading].size() == (*rows_)[row].size()) --heading;
    std::vector<Counter> counters;
    for (const std::size_t at : heading == 0 ? std::vector{heading} : std::vector<std::size_t>{0, heading}) {
      for (std::size_t word = 0; at < row && word < std::min<std::size_t>(4, (*rows_)[at].size()); ++word) {
        const std::int64_t value = integerIn((*rows_)[at][word]).value_or(0);
        if (value > 0) counters.push_back({at, word, static_cast<std::size_t>(value)});
      }
    }
    return counters;
  }

  void removeRows() {
    if (rows_->size() < 2) return;
    for (const Span span : spansOf(1, rows_->size())) {
      const Edit edit = [span](WordRows& rows) { eraseSpan(rows, span); };
      for (const Counter counter : countersBefore(span.first)) {
        if (counter.value >= span.count && counter.value <= rows_->size())
          offerCounted(edit, counter, span.count);
      }
      offer(edit);
    }
  }

  /// A row's columns are its words, or the characters of its only word.
  static std::size_t widthOf(const std::vector<std::string>& words) {
    return words.size() == 1 ? words[0].size() : words.size();
  }

  /// Cuts the same columns out of this row and of the rows of its width that follow it.
  void removeColumns(std::size_t row) {
    const std::vector<std::string>& words = (*rows_)[row];
    const std::size_t width = widthOf(words);
    const auto isAlike = [&](std::size_t other) { return widthOf((*rows_)[other]) == width; };
    if (width < 2 || (row > 1 && isAlike(row - 1))) return;
    std::size_t end = row + 1;
    while (row > 0 && end < rows_->size() && isAlike(end)) ++end;
    for (const Span span : spansOf(0, width)) {
      const Edit edit = [=](WordRows& rows) {
        for (std::size_t at = row; at < end; ++at) {
          rows[at].size() == 1 ? eraseSpan(rows[at][0], span) : eraseSpan(rows[at], span);
        }
      };
      const Edit squareEdit = [=](WordRows& rows) {
        edit(rows);
        eraseSpan(rows, {row + span.first, span.count});
      };
      bool isCounted = false;
      for (const Counter counter : countersBefore(row)) {
        if (counter.value != width) continue;
        isCounted = true;
        offerCounted(edit, counter, span.count);
        if (end - row == width) offerCounted(squareEdit, counter, span.count);
      }
      const bool countsItself = words.size() > 1 && span.first > 0 && words[0] == std::to_string(width - 1);
      if (countsItself) offerCounted(edit, {row, 0, width - 1}, span.count);
      if (!isCounted) offer(edit);
    }
  }

  void lowerNumbers() {
    std::size_t places = 0;
    for (std::size_t row = 0; row < rows_->size(); ++row) {
      for (std::size_t word = 0; word < (*rows_)[row].size(); ++word) {
        const std::int64_t value = integerIn((*rows_)[row][word]).value_or(0);
        if (value == 0 || ++places > kMostPlaces) continue;
        const std::int64_t sign = value < 0 ? -1 : 1;
        for (const std::int64_t lower : {std::int64_t{0}, sign, value / 2, value - value / 8 - sign}) {
          if (lower != value) offer([=](WordRows& rows) { rows[row][word] = std::to_string(lower); });
        }
      }
    }
  }

  std::shared_ptr<WordRows> rows_ = std::make_shared<WordRows>();
};

}  // namespace

Candidates reductionsOf(std::string_view input) {
  return Reducer(input).candidates;
}

}  // namespace judge::explain
