#include "intake/findings.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"

namespace judge::intake {

IntakeRules rulesFor(const std::string& problems) {
  IntakeRules rules{.sourceExtensions = {".c", ".cpp", ".py", ".java"}};
  for (const std::string& problem : splitWords(problems)) {
    const std::vector<std::string> names = splitWords(replaced(problem, "=", " "));
    rules.problems.push_back({names[0], {names.begin() + 1, names.end()}});
  }
  return rules;
}

void writeClass(const fs::path& folder, const Files& files) {
  for (const auto& [name, content] : files) {
    fs::create_directories((folder / name).parent_path());
    content.starts_with("-> ") ? fs::create_symlink(content.substr(3), folder / name)
                               : writeFile(folder / name, content);
  }
}

std::string findingsIn(const Class& found) {
  std::map<std::string, std::map<std::string, std::string>> work;
  std::map<std::pair<std::string, std::string>, std::string> latest;
  std::multiset<std::string> unused;
  for (const Submission& submission : found.submissions) {
    if (!submission.doubt.empty()) {
      work[submission.student][submission.problem] += "?";
      continue;
    }
    unused.insert(std::exchange(latest[{submission.student, submission.problem}], submission.shownPath));
    std::vector<std::string> names;
    for (const ProgramFile& file : submission.files) names.push_back(file.name);
    std::sort(names.begin(), names.end());
    work[submission.student][submission.problem] = joined(names, "+");
  }
  std::vector<std::string> lines;
  for (const Student& student : found.students) {
    lines.push_back(student.key + (student.id.empty() ? "" : "#" + student.id));
    for (const auto& [problem, files] : work[student.key])
      lines.back().append(" ").append(problem).append(":").append(files);
  }
  unused.erase("");
  for (const UnmatchedFile& file : found.unmatched) unused.insert(file.path);
  for (const std::string& path : unused) lines.push_back("!" + path);
  return joined(lines, "\n");
}

void expectFindings(const std::vector<ClassCase>& cases, const std::string& encoding) {
  for (const ClassCase& each : cases) {
    const TempFolder folder;
    writeClass(folder.path() / "class", each.files);
    writeFile(folder.path() / "class.zip", packed({each.files.begin(), each.files.end()}));
    for (const std::string form : {"class", "class.zip"}) {
      IntakeRules rules = rulesFor(each.problems);
      rules.encoding = encoding;
      EXPECT_EQ(findingsIn(readClass(folder.path() / form, rules)), each.findings)
          << each.what << ", in " << form;
    }
  }
}

}  // namespace judge::intake
