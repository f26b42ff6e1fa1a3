#pragma once

#include "base/text.hpp"
#include "cluster/classes.hpp"

namespace judge::cluster {

/// The tests share one warm cache, which is quick, and gives every run the same times.
class Shards : public testing::Test {
 protected:
  void SetUp() override {
    addSmallClass(course);
    ASSERT_TRUE(ended(grade({"--out", "warm-up"})));
  }

  CommandResult grade(const std::vector<std::string>& flags, const Course* where = nullptr) const {
    static const TempFolder cache;
    return (where != nullptr ? *where : course)
        .judge(std::vector<std::string>{"grade", "--cache", cache.path()} + flags);
  }

  /// Into the folders s/1 to s/3.
  void gradeShard(int index, const std::vector<std::string>& flags = {},
                  const Course* where = nullptr) const {
    const std::string number = std::to_string(index);
    ASSERT_TRUE(ended(grade(
        flags + std::vector<std::string>{"--shard", number + "/3", "--out", course / "s" / number}, where)));
  }

  void gradeAllShards(const std::vector<std::string>& flags = {}) const {
    for (const int index : {1, 2, 3}) gradeShard(index, flags);
  }

  void edit(const fs::path& file, const std::string& from, const std::string& to) const {
    ASSERT_THAT(course.read(file), HasSubstr(from));
    writeFile(course / file, replaced(course.read(file), from, to));
  }

  void expectRefusal(const std::string& text, const std::vector<std::string>& folders = {"s"}) const {
    EXPECT_TRUE(ended(course.judge(std::vector<std::string>{"merge"} + folders), 2, text)) << text;
    EXPECT_FALSE(fs::exists(course / "results")) << text;
  }

  Course course;
};

}  // namespace judge::cluster
