#include "intake/claims.hpp"

#include <algorithm>

namespace judge::intake {
namespace {

bool isAloneInFolder(const Program& program, const std::vector<Program>& programs) {
  return std::ranges::none_of(programs, [&](const Program& other) {
    return &other != &program && !other.front()->isAsideFrom(*program.front()) &&
           other.front()->sharesProblemFolder(*program.front());
  });
}

Claim claimByPath(const Program& program, bool isAlone) {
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
Claim claimByParts(const Program& program) {
  Claim claim{program};
  for (const NamedFile* file : program) {
    if (file->kind != FileKind::Source || file->byName.fit != Fit::Whole) continue;
    claim.problems.insert(file->byName.problems.begin(), file->byName.problems.end());
    claim.fit = Fit::Whole;
  }
  return claim;
}

Claim claimOf(const Program& program, bool isAlone, const ProblemIndex& problems) {
  const NamedFile& start = *program.front();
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

}  // namespace

std::vector<Claim> claimsAmong(const std::vector<NamedFile>& files, const ProblemIndex& problems) {
  const std::vector<Program> programs = programsAmong(files);
  std::vector<Claim> claims;
  claims.reserve(programs.size());
  for (const Program& program : programs)
    claims.push_back(claimOf(program, isAloneInFolder(program, programs), problems));
  for (const NamedFile& file : files) {
    if (!file.fault.empty() && (file.isCode() || file.hidesFiles))
      claims.push_back(claimOf({&file}, true, problems));
  }
  return claims;
}

}  // namespace judge::intake
