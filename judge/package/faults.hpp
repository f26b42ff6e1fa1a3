#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace judge::package {

/// Collects the faults of a problem, so that one run reports them all.
class Faults {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    messages_.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Runs `step`, and keeps its OperatorError as a fault.
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const OperatorError& error) {
      messages_.emplace_back(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
      add("{}: {}", error.path1().string(), error.code().message());
    }
  }

  const std::vector<std::string>& messages() const { return messages_; }

 private:
  std::vector<std::string> messages_;
};

}  // namespace judge::package
