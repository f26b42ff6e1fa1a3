#include "intake/site_layouts.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"

namespace judge::intake {
namespace {

Layout moodleLayout(const std::vector<Entry>& entries) {
  static const Pattern form(R"(\A(.+?)(?:_([0-9]+))?_assignsubmission_[a-z]+(?:_(.*)|\.zip)?\z)");
  Layout layout;
  for (const Entry& entry : entries) {
    const auto match =
        entry.name.find("_assignsubmission_") == std::string::npos ? std::nullopt : form.find(entry.name);
    if (!match) layout.rest.push_back(entry);
    if (match)
      layout.authors.push_back(
          siteAuthor("moodle", match->groups[1], match->groups[2], entry, match->groups[3]));
  }
  return layout;
}

}  // namespace

Author siteAuthor(std::string_view site, const std::string& name, const std::string& id, Entry entry,
                  const std::string& fileName) {
  if (!fileName.empty()) entry.name = fileName;
  return {.student = {name.empty() ? id : name, name, id},
          .identity = fmt::format("{}/{}", site, id.empty() ? name : id),
          .idIsOfSite = true,
          .handins = {{.entry = entry, .namesStudent = fileName.empty()}}};
}

std::optional<Layout> siteLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems) {
  const auto fits = [&](const Layout& layout) {
    return !layout.authors.empty() && layout.authors.size() * 2 >= entries.size();
  };
  if (Layout layout = moodleLayout(entries); !layout.authors.empty()) return layout;
  if (Layout layout = blackboardLayout(entries, problems); fits(layout)) return layout;
  if (Layout layout = canvasLayout(entries); fits(layout)) return layout;
  return std::nullopt;
}

}  // namespace judge::intake
