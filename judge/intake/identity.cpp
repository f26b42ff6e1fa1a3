#include <algorithm>

#include "base/encoding.hpp"
#include "intake/authors.hpp"

namespace judge::intake {
namespace {

std::set<std::string> partsOfName(const Author& author) {
  const std::vector<std::string> parts = namePartsOf(author.student.name);
  return {parts.begin(), parts.end()};
}

}  // namespace

void joinByNumber(std::vector<Author>& authors) {
  std::map<std::string, std::vector<Author*>> byNumber;
  for (Author& author : authors) {
    if (author.isTyped && !author.student.id.empty())
      byNumber[foldedText(author.student.id)].push_back(&author);
  }
  for (auto& [number, sharers] : byNumber) {
    std::ranges::stable_sort(sharers, {}, [](const Author* author) { return partsOfName(*author).size(); });
    const auto named =
        std::ranges::find_if(sharers, [](const Author* each) { return !each->student.name.empty(); });
    const Student shortest = (named == sharers.end() ? sharers.front() : *named)->student;
    const std::set<std::string> parts = partsOfName({shortest});
    const bool agree = std::ranges::all_of(sharers, [&](const Author* author) {
      return author->student.name.empty() || std::ranges::includes(partsOfName(*author), parts);
    });
    for (Author* author : sharers) {
      if (agree) author->student = shortest;
      if (agree) author->identity = "number/" + number;
      if (!agree) author->student.id.clear();
    }
  }
}

std::vector<Author> mergedAuthors(std::vector<Author> authors) {
  std::vector<Author> merged;
  std::map<std::string, std::size_t> places;
  for (Author& author : authors) {
    const auto [place, isNew] = places.try_emplace(author.identity, merged.size());
    if (isNew) {
      merged.push_back(std::move(author));
    } else {
      std::vector<Handin>& handins = merged[place->second].handins;
      handins.insert(handins.end(), author.handins.begin(), author.handins.end());
    }
  }
  return merged;
}

}  // namespace judge::intake
