#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/units.hpp"
#include "intake/site_layouts.hpp"

namespace judge::intake {
namespace {

/// The student's name and user name, from the first line of Blackboard's receipt.
std::optional<Pattern::Match> receiptOf(const Entry& entry) {
  static const Pattern line(R"(\A[^:：\n]*[:：]\s*(.*?)\s*\(([^()\n]+)\)\s*$)");
  if (entry.kind != Entry::Kind::File || !entry.fault.empty()) return {};
  try {
    return line.find(withLineFeeds(decodeText(readStart(entry.path, kKiB))));
  } catch (const OperatorError&) {
    return {};  // The names of the files are enough.
  }
}

}  // namespace

Layout blackboardLayout(const std::vector<Entry>& entries, const ProblemIndex& problems) {
  static const Pattern form(R"(\A(.+_.+?)_[^_]+_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)\z)");
  Layout layout;
  std::vector<std::pair<const Entry*, std::vector<std::string>>> matches;
  std::map<std::string, std::vector<std::string>> receipts;
  std::vector<std::string> heads;
  for (const Entry& entry : entries) {
    const auto match = std::ranges::count(entry.name, '-') < 5 ? std::nullopt : form.find(entry.name);
    if (!match) layout.rest.push_back(entry);
    if (!match) continue;
    const std::string& head = heads.emplace_back(matches.emplace_back(&entry, match->groups).second[1]);
    const auto receipt = match->groups[3].empty() ? receiptOf(entry) : std::nullopt;
    if (receipt && head.ends_with("_" + receipt->groups[2])) receipts[head] = receipt->groups;
  }
  // Both the title and the user name may hold '_'. Without a receipt, the title is what all names share.
  const std::size_t shared = sharedPrefix(heads, "_").size();
  for (const auto& [entry, groups] : matches) {
    const std::string& head = groups[1];
    const auto receipt = receipts.find(head);
    const std::string user = receipt != receipts.end()
                                 ? receipt->second[2]
                                 : head.substr(shared > 0 ? shared : head.rfind('_') + 1);
    Author& author = layout.authors.emplace_back(siteAuthor(
        "blackboard", receipt != receipts.end() ? receipt->second[1] : user, user, *entry, groups[3]));
    author.student.key = user;
    author.idIsOfSite = false;
    const NameMatch title = problems.match(head.substr(0, head.size() - user.size() - 1));
    author.handins[0].attempt = groups[2];
    author.handins[0].problem = title.namesOne() ? *title.problems.begin() : "";
    if (groups[3].empty()) author.handins.clear();
  }
  return layout;
}

}  // namespace judge::intake
