#include "intake/claims.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/wanted_files.hpp"
#include "source/cells.hpp"

namespace judge::intake {
namespace {

bool isAloneInFolder(const Parts& program, const std::vector<Parts>& programs) {
  return std::ranges::none_of(programs, [&](const Parts& other) {
    const bool isOnlyNotebook =
        source::isNotebookName(other.front()->name) && !source::isNotebookName(program.front()->name);
    return &other != &program && !isOnlyNotebook && !other.front()->isAsideFrom(*program.front()) &&
           other.front()->sharesProblemFolder(*program.front());
  });
}

Claim claimByPath(const Parts& program, bool isAlone) {
  const NameMatch& name = program.front()->byName;
  const NameMatch& folder = program.front()->byFolder;
  if (folder.fit == Fit::None) return {program, name.problems, name.fit};
  const bool agrees = name.problems.contains(*folder.problems.begin());
  if (agrees || name.fit == Fit::None || (name.fit < folder.fit && isAlone)) {
    return {program, folder.problems, std::max(name.fit, folder.fit)};
  }
  Claim claim{program, name.problems, name.fit};
  // "sum/max.c" may be a project that was copied and renamed, or a file that was put in the wrong place.
  if (isAlone && name.fit == folder.fit) claim.problems.insert(*folder.problems.begin());
  return claim;
}

/// "main.c" with "sum.c" is the answer to sum.
Claim claimByParts(const Parts& program) {
  Claim claim{program};
  for (const HandedFile* file : program) {
    if (file->kind != FileKind::Source || file->byName.fit != Fit::Whole) continue;
    claim.problems.insert(file->byName.problems.begin(), file->byName.problems.end());
    claim.fit = Fit::Whole;
  }
  return claim;
}

Claim claimOf(const Parts& program, bool isAlone, const ProblemIndex& problems) {
  const HandedFile& start = *program.front();
  Claim claim = claimByPath(program, isAlone);
  if (claim.problems.empty()) claim = claimByParts(program);
  if (!claim.problems.empty()) return claim;
  if (!start.handin->problem.empty()) {
    claim.problems = {start.handin->problem};
  } else if (problems.names().size() == 1 || start.hidesFiles) {
    claim.problems = problems.names();
  }
  return claim;
}

using Claims = std::vector<const Claim*>;

constexpr std::size_t kRivalsNamed = 4;
constexpr std::uintmax_t kLargestFileCompared = kMiB;

auto strengthOf(const Claim* claim) {
  const HandedFile& start = claim->start();
  const bool isStray = !start.facts.canStart && start.byName.fit == Fit::None;
  return std::tuple(!isStray, !start.isAside(), !start.byName.isAside, claim->fit,
                    claim->problems.size() == 1);
}

/// The strongest claims, and those that are weaker in one way but stronger in another.
Claims rivalsAmong(const Claims& claims) {
  const Claim* best = std::ranges::max(claims, {}, strengthOf);
  Claims rivals;
  for (const Claim* claim : claims) {
    const HandedFile& start = claim->start();
    const bool aloneCanStart = start.facts.canStart && !start.isAside() && !best->start().facts.canStart;
    const bool isBetterNamed = start.facts.canStart && claim->fit > best->fit;
    // Many call their real program "test".
    const bool mayBeReal =
        lowerAscii(stemOf(start.name)) == "test" && best->start().byName.fit == Fit::None &&
        std::ranges::count(claim->parts, &best->start()) > 0 && best->start().facts.canStart;
    if (strengthOf(claim) == strengthOf(best) || aloneCanStart || isBetterNamed || mayBeReal)
      rivals.push_back(claim);
  }
  return rivals;
}

/// A path without its marks of resubmission, and those marks in the order in which they count.
std::pair<std::vector<std::string>, std::vector<std::int64_t>> attemptOf(const HandedFile& file,
                                                                         const ProblemIndex& problems) {
  std::vector<std::string> parts = file.folders;
  parts.push_back(stemOf(file.name));
  std::vector<std::int64_t> order;
  for (std::string& part : parts) {
    const Resubmission again = resubmissionOf(part);
    const bool counts =
        again.isCertain || problems.match(again.base).fit != Fit::None || lowerAscii(again.base) == "main";
    order.push_back(counts ? again.number : 0);
    if (counts) part = again.base;
  }
  if (file.upload > 0) order.front() = file.upload;
  parts.push_back(extensionOf(file.name));
  return {parts, order};
}

bool isOutdoneBy(const HandedFile& file, const HandedFile& other, const ProblemIndex& problems) {
  const bool isNamedBeside =
      other.byName.fit == Fit::Whole && other.facts.canStart && other.sharesProblemFolder(file);
  if (file.byName.fit != Fit::Whole && isNamedBeside) return true;
  // A report or a scratch pad, beside a program.
  if (source::isNotebookName(file.name) && !source::isNotebookName(other.name) && other.facts.canStart &&
      other.byName.fit >= file.byName.fit)
    return true;
  const auto [path, order] = attemptOf(file, problems);
  const auto [otherPath, otherOrder] = attemptOf(other, problems);
  return path == otherPath && order < otherOrder;
}

std::multiset<std::string> contentOf(const Parts& program) {
  std::multiset<std::string> hashes;
  for (const HandedFile* file : program) {
    const bool isCompared = file->isReadable() && fs::file_size(file->path) <= kLargestFileCompared;
    hashes.insert(isCompared ? sha256OfFile(file->path) + extensionOf(file->name) : file->path.string());
  }
  return hashes;
}

std::string doubtBetween(const Claims& rivals, const std::string& problem) {
  std::vector<std::string> paths;
  for (const Claim* claim : rivals) {
    if (paths.size() < kRivalsNamed) paths.push_back(claim->start().shown);
  }
  if (rivals.size() > kRivalsNamed) paths.push_back(fmt::format("{} more", rivals.size() - kRivalsNamed));
  return fmt::format("{} could each be the answer to {}; keep one", joined(paths, " and "), problem);
}

/// Whether what could not be read may have been a better answer than `winner`, or a part of it.
bool overshadows(const Claim& unread, const Claim* winner, const std::string& problem) {
  const HandedFile& file = unread.start();
  const bool claimsIt = unread.problems.contains(problem);
  if (winner == nullptr) return claimsIt;
  // To a project, an archive that does not open is a file like any other.
  if (winner->root && file.hidesFiles && liesUnder(file.folders, *winner->root) && file.isReadable() &&
      !winner->root->empty())
    return false;
  const auto includesIt = [&](const HandedFile* part) {
    return part->facts.includes.contains(lowerAscii(file.name));
  };
  if (std::ranges::any_of(winner->parts, includesIt)) return true;
  if (file.isAsideFrom(winner->start()) || (!claimsIt && !unread.problems.empty())) return false;
  return (claimsIt && unread.fit >= winner->fit) ||
         (file.isCode() && file.folders == winner->start().folders);
}

Choice chooseAmongRead(const Claims& claims, const std::string& problem, const ProblemIndex& problems) {
  if (claims.size() == 1) return {claims.front()};
  const Claims rivals = rivalsAmong(claims);
  Claims left;
  for (const Claim* claim : rivals) {
    const auto outdoes = [&](const Claim* other) {
      return isOutdoneBy(claim->start(), other->start(), problems);
    };
    if (std::ranges::none_of(rivals, outdoes)) left.push_back(claim);
  }
  if (left.empty()) left = rivals;
  const auto differs = [&](const Claim* other) {
    return contentOf(other->parts) != contentOf(left.front()->parts);
  };
  if (std::none_of(left.begin() + 1, left.end(), differs)) return {left.front()};
  Choice choice{.doubt = doubtBetween(left, problem)};
  for (const Claim* claim : left)
    choice.rivals.insert(choice.rivals.end(), claim->parts.begin(), claim->parts.end());
  return choice;
}

}  // namespace

std::vector<Claim> claimsAmong(const std::vector<HandedFile>& files, const ProblemIndex& problems,
                               bool ofFallbacks) {
  source::Candidates readable;
  for (const HandedFile& file : files) {
    if (file.fault.empty() && file.isFallback == ofFallbacks) readable.push_back(&file);
  }
  std::vector<Parts> programs;
  for (const source::Candidates& found : source::programsAmong(readable)) {
    Parts& parts = programs.emplace_back();
    for (const source::Candidate* file : found) parts.push_back(static_cast<const HandedFile*>(file));
  }
  std::vector<Claim> claims;
  claims.reserve(programs.size());
  for (const Parts& program : programs)
    claims.push_back(claimOf(program, isAloneInFolder(program, programs), problems));
  for (const HandedFile& file : files) {
    if (!file.fault.empty() && file.isFallback == ofFallbacks && (file.isCode() || file.hidesFiles))
      claims.push_back(claimOf({&file}, true, problems));
  }
  claimWantedFiles(claims, files, problems);
  return claims;
}

Choice choose(const std::vector<Claim>& claims, const std::string& problem, const ProblemIndex& problems) {
  Claims read;
  for (const Claim& claim : claims) {
    if (!claim.isUnread() && claim.problems.contains(problem)) read.push_back(&claim);
  }
  Choice choice = read.empty() ? Choice() : chooseAmongRead(read, problem, problems);
  for (const Claim& claim : claims) {
    if (claim.isUnread() && overshadows(claim, choice.winner, problem)) {
      return {.doubt = fmt::format("{}: {}", claim.start().shown, printableLine(claim.start().fault))};
    }
    if (read.empty() && claim.problems.empty() &&
        isUndecodedName(joined(claim.start().folders, "/") + claim.start().name))
      return {.doubt = fmt::format("{}: may be the answer to {}, but its name {}", claim.start().shown,
                                   problem, kUnknownEncoding)};
  }
  if (choice.winner == nullptr || choice.winner->problems.size() == 1) return choice;
  const std::set<std::string>& meant = choice.winner->problems;
  return {.doubt = fmt::format("{} could be the answer to {}; rename it", choice.winner->start().shown,
                               joined({meant.begin(), meant.end()}, " or to "))};
}

}  // namespace judge::intake
