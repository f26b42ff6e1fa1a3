#include "intake/deliveries.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "intake/work.hpp"

namespace judge::intake {
namespace {

class DeliveryReader {
 public:
  DeliveryReader(const IntakeRules& rules, const std::map<fs::path, std::string>& named, Class& found)
      : rules_(rules), named_(named), found_(found) {}

  const ProblemIndex& problems() const { return problems_; }

  void read(const Student& student, const std::vector<const Delivery*>& deliveries,
            const FileChoice& choice) {
    unusedChoices_.clear();
    usedChoices_.clear();
    std::vector<UnmatchedFile> unmatched;
    for (const Delivery* delivery : deliveries) {
      Class work = workIn(student, *delivery, choice.files);
      for (Submission& each : work.submissions) {
        if (each.shownPath.empty()) each.shownPath = delivery->shown;
        each.time = delivery->time;
        each.origin = delivery->origin;
        found_.submissions.push_back(std::move(each));
      }
      unmatched = std::move(work.unmatched);
    }
    found_.unmatched.insert(found_.unmatched.end(), unmatched.begin(), unmatched.end());
    for (const auto& [problem, cause] : unusedChoices_) {
      if (!usedChoices_.contains(problem)) throw OperatorError("{}: file: {}", choice.where, cause);
    }
  }

 private:
  Class workIn(const Student& student, const Delivery& delivery, const ChosenFiles& chosen) {
    Class work;
    const std::string named = named_.contains(delivery.folder) ? named_.at(delivery.folder) : "";
    if (!delivery.doubt.empty()) {
      for (const std::string& problem : problems_.names()) {
        if (!named.empty() && problem != named) continue;
        work.submissions.push_back({.student = student.key,
                                    .problem = problem,
                                    .shownPath = delivery.shown,
                                    .doubt = delivery.doubt});
      }
      return work;
    }
    const std::vector<Handin> handins{
        {.entry = {Entry::Kind::Folder, student.key, delivery.shown, fs::canonical(delivery.folder)},
         .namesStudent = true,
         .problem = named}};
    const std::vector<HandedFile> files =
        handedFiles(handins, explorer_, rules_.sourceExtensions, rules_.fallbackExtensions);
    addWork(student, files, problems_, work, choicesThatFit(student, files, chosen));
    return work;
  }

  /// The file that the teacher chose need not be in every hand-in.
  ChosenFiles choicesThatFit(const Student& student, const std::vector<HandedFile>& files,
                             const ChosenFiles& chosen) {
    ChosenFiles fitting;
    for (const auto& choice : chosen) {
      try {
        Class trial;
        addWork(student, files, problems_, trial, {choice});
        fitting.insert(choice);
        usedChoices_.insert(choice.first);
      } catch (const OperatorError& fault) {
        unusedChoices_[choice.first] = fault.what();
      }
    }
    return fitting;
  }

  const IntakeRules& rules_;
  const std::map<fs::path, std::string>& named_;
  Class& found_;
  const ProblemIndex problems_{rules_.problems};
  const Explorer explorer_{
      found_.unpacked->path(), rules_.encoding, rules_.ownFolders,
      std::ranges::any_of(rules_.problems, [](const ProblemNames& each) { return each.wanted.isProject(); })};
  std::map<std::string, std::string> unusedChoices_;  ///< By problem, why it did not fit.
  std::set<std::string> usedChoices_;
};

}  // namespace

Class readDeliveries(const std::vector<Student>& students, const std::vector<Delivery>& deliveries,
                     const IntakeRules& rules, const std::map<fs::path, std::string>& named) {
  Class found{.students = students, .unpacked = std::make_shared<TempFolder>()};
  DeliveryReader reader(rules, named, found);
  std::map<std::string, FileChoice> choices = choicesOf(students, rules, reader.problems());
  std::map<std::string, std::vector<const Delivery*>> byStudent;
  for (const Delivery& delivery : deliveries) byStudent[delivery.student].push_back(&delivery);
  for (const Student& student : students) reader.read(student, byStudent[student.key], choices[student.key]);
  sortLists(found);
  return found;
}

}  // namespace judge::intake
