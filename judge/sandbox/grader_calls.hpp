#pragma once

#include <string>
#include <vector>

#include "sandbox/folder_copy.hpp"
#include "sandbox/real_paths.hpp"

// How a course's grader has a command run as the student. The program in as_student/ asks its supervisor for
// the door, which is a socket to the judge, and passes one end of a new connection through it. On that it
// sends a StudentCommand and gets a StudentResult. The judge runs the command in another sandbox, so nothing
// but these messages and the three streams joins the two.

namespace judge::sandbox {

/// In a grader's folder, what the student handed in.
constexpr const char* kSubmissionFolder = "submission";

/// `ioctl(-1, kAskForDoor, &inode)` gives a descriptor of the door, and the inode of the run's stdout.
constexpr unsigned long kAskForDoor = 0x4a01;

/// The file or folder of the results, from the scratch folder. Empty if they go to stdout.
constexpr const char* kResultsVariable = "JUDGE_RESULTS";
/// How many bytes one command of the student's may print.
constexpr const char* kStudentOutputVariable = "JUDGE_STUDENT_OUTPUT";

/// Comes with the descriptors of its stdin, stdout and stderr.
struct StudentCommand {
  std::string error;  ///< If set, as-student itself has failed, and there is no command.
  std::vector<std::string> words;
  std::vector<std::string> environment;
  std::string folder;  ///< Where it starts, from the submission's.
  FolderCopy files;

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.error, self.words, self.environment, self.folder, self.files);
  }
};

struct StudentResult {
  int status = 0;    ///< As a shell gives it.
  std::string note;  ///< The limit that stopped it, in words.
  FolderCopy files;  ///< What the submission's folder holds now.
  int signal = 0;    ///< That ended it.

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.status, self.note, self.files, self.signal);
  }
};

}  // namespace judge::sandbox
