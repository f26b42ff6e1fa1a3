#include <algorithm>
#include <cstdlib>

#include "base/pattern.hpp"
#include "intake/site_layouts.hpp"

namespace judge::intake {
namespace {

/// Every way to read a name as Canvas's. There are several if the student's name or file's holds numbers.
std::vector<Author> canvasReadings(const Entry& entry) {
  static const Pattern numbers(
      R"(_(?=([1-9][0-9]{0,17})_(?:([1-9][0-9]{0,17})_(.+)|((?:text|link)\.html))\z))");
  static const Pattern anonymous(R"(\A(?:LATE_)?anon_([0-9A-Za-z]{5})_([1-9][0-9]{0,17})_(.+)\z)");
  static const Pattern name(R"(\A(?=.*\p{L})([\w&&\P{Lu}]+?)(?:_LATE|_late)?\z)");
  std::vector<Author> readings;
  if (entry.kind == Entry::Kind::Folder || entry.name.find('_') == std::string::npos) return readings;
  const auto add = [&](const std::string& person, const std::vector<std::string>& groups,
                       const std::string& file) {
    readings.push_back(siteAuthor("canvas", person, groups[1], entry, file));
    readings.back().handins[0].upload = groups[2].empty() ? 0 : std::stoll(groups[2]);
  };
  if (const auto match = anonymous.find(entry.name)) {
    add("", match->groups, match->groups[3]);
    return readings;
  }
  for (const Pattern::Match& match : numbers.findAll(entry.name)) {
    const auto person = name.find(std::string_view(entry.name).substr(0, match.begin));
    if (person) add(person->groups[1], match.groups, match.groups[3] + match.groups[4]);
  }
  return readings;
}

}  // namespace

Layout canvasLayout(const std::vector<Entry>& entries) {
  const auto uploadOf = [](const Author& author) { return author.handins[0].upload; };
  std::vector<std::vector<Author>> readings;
  std::vector<std::int64_t> sureUploads;
  for (const Entry& entry : entries) {
    const std::vector<Author>& ways = readings.emplace_back(canvasReadings(entry));
    if (ways.size() == 1 && uploadOf(ways[0]) > 0) sureUploads.push_back(uploadOf(ways[0]));
  }
  // The files of one assignment were uploaded at about one time, so their numbers lie close together.
  std::ranges::sort(sureUploads);
  const auto distance = [&](const Author& reading) {
    return sureUploads.empty() ? 0 : std::abs(uploadOf(reading) - sureUploads[sureUploads.size() / 2]);
  };
  Layout layout;
  std::set<std::int64_t> uploads;
  std::map<std::string, std::string> names;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (readings[i].empty()) layout.rest.push_back(entries[i]);
    if (readings[i].empty()) continue;
    const Author& author = layout.authors.emplace_back(std::ranges::min(readings[i], {}, distance));
    // Canvas gives no number twice, so these names were typed: "a_2025001_1_sum.c" and "b_2025002_1_sum.c".
    const bool repeatsUpload = uploadOf(author) > 0 && !uploads.insert(uploadOf(author)).second;
    const bool repeatsId =
        names.try_emplace(author.identity, author.student.name).first->second != author.student.name;
    if ((repeatsUpload && uploadOf(author) < 100) || repeatsId) return {};
  }
  // One student with a tiny id is "hw_1_2025001_a.zip" and "hw_1_2025002_b.zip".
  const bool isTyped =
      names.size() == 1 && layout.authors.size() > 1 && layout.authors[0].student.id.size() < 3;
  return isTyped ? Layout() : layout;
}

}  // namespace judge::intake
