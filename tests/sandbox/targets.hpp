#pragma once

#include <memory>

#include "support/verdicts.hpp"

namespace judge::sandbox {

/// A way to run the judge.
struct Confinement {
  std::string isolation;
  bool asRoot = false;
  std::string landlockAbi;  ///< Empty for the kernel's own.

  std::string name() const;
  /// Why it cannot be tried here, or nothing.
  std::string obstacle() const;
};

inline std::ostream& operator<<(std::ostream& out, const Confinement& confinement) {
  return out << confinement.name();
}

/// Namespaces, Landlock and Landlock's first ABI, each as root and as an ordinary user.
std::vector<Confinement> everyConfinement();

/// A test that runs under each of them that this machine gives.
class Confined : public testing::TestWithParam<Confinement> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = GetParam().obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
  }
};

/// A course with things for programs to aim at. The test makes all of them, and the judge's user owns them,
/// so only the sandbox protects them and nothing is harmed if it fails.
class Targets {
 public:
  explicit Targets(Confinement confinement);
  ~Targets();

  const fs::path& folder() const { return folder_; }

  /// Replaces @DIR, @PORT, @PID, @TERMINAL and @SEGMENT with our folder, listener, process, terminal and
  /// shared memory.
  std::string aimed(const std::string& source) const;

  /// Runs the judge in the folder, as the right user, through `wrapper`.
  std::unique_ptr<Command> startJudge(const std::vector<std::string>& args,
                                      const std::vector<std::string>& wrapper = {}) const;

  bool wasReached() const;

 private:
  std::vector<std::string> asUser(std::vector<std::string> command) const;

  Confinement confinement_;
  fs::path folder_;
  std::vector<UniqueFd> listeners_;
  int port_ = 0;
  std::unique_ptr<Command> bystander_;
  UniqueFd terminal_;
  int segment_ = -1;
};

/// A field of each test in a verdict, by the last part of the test's name.
std::map<std::string, std::string> ofEachTest(const std::string& verdict, const std::string& field);

/// The live processes whose command name is `name`.
std::vector<int> processesNamed(const std::string& name);

}  // namespace judge::sandbox
