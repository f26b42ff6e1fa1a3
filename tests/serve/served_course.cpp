#include "serve/served_course.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <thread>

#include "base/csv.hpp"

namespace judge::serve {
namespace {

bool comesTrue(const std::function<bool()>& condition) {
  for (int round = 0; round < 3000; ++round) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  return false;
}

}  // namespace

std::string Reply::after(const std::string& start, const char* ends) const {
  const std::string all = head + body;
  if (all.find(start) == std::string::npos) return "";
  const std::size_t from = all.find(start) + start.size();
  return all.substr(from, all.find_first_of(ends, from) - from);
}

ServedCourse::ServedCourse() {
  course.addSumProblem();
  course.write({{"problems/sum/starter/sum.c", "// Write the program here.\n"},
                {"roster.csv", "id,name\n101,Correct\n102,Subtracts\n103,<b>Absent</b>\n"},
                {"lab.yaml", "title: Lab 1\nproblems: {sum: 30}\ntime_zone: UTC\ndue: 2999-01-01 00:00\n"}});
}

void ServedCourse::start(const std::vector<std::string>& flags, std::vector<std::string> before) {
  before.insert(before.end(), {judgeProgram(), "serve", "--assignment", "lab.yaml", "--roster", "roster.csv",
                               "--data", "data", "--listen", "127.0.0.1:0"});
  before.insert(before.end(), flags.begin(), flags.end());
  killServer();
  server = std::make_unique<Command>(before, course.options());
  ASSERT_TRUE(comesTrue(
      [&] { return server->printed().out.ends_with('\n') || server->printed().err.starts_with("judge:"); }));
  const Reply printed{.body = server->printed().out};
  ASSERT_THAT(printed.body, testing::StartsWith("listening on http://127.0.0.1:")) << server->printed().err;
  port = std::stoi(printed.after("127.0.0.1:", "\n"));
  tokens = {{"teacher", printed.after("/link/", "\n")}};
  for (const SheetRow& row : readSheet(course / "data/links.csv").rows) tokens[row.at(0)] = row.at(1);
  tokens.erase("student");
}

UniqueFd ServedCourse::connection() const {
  UniqueFd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const timeval patience{.tv_sec = 120};
  setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  EXPECT_EQ(connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  return socket;
}

Reply ServedCourse::exchange(const std::string& bytes) const {
  const UniqueFd socket = connection();
  ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  std::string all;
  std::string piece(1 << 16, '\0');
  for (ssize_t size = 0; (size = read(socket.get(), piece.data(), piece.size())) > 0;)
    all.append(piece, 0, size);
  const std::size_t end = all.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  return {std::stoi(all.substr(all.find(' '))), all.substr(0, end + 2), all.substr(end + 4)};
}

Reply ServedCourse::send(const std::string& method, const std::string& path, const std::string& header,
                         const std::string& body) const {
  const std::string length = method == "GET" ? "" : fmt::format("Content-Length: {}\r\n", body.size());
  return exchange(fmt::format("{} {} HTTP/1.1\r\nConnection: close\r\n{}{}{}\r\n{}", method, path, length,
                              header, header.empty() ? "" : "\r\n", body));
}

Reply ServedCourse::postForm(const std::string& who, const std::string& path,
                             const std::string& fields) const {
  const std::string key =
      get(who, who == "teacher" ? "/teacher" : "/problems/lab/sum").after(R"(name="key" value=")", "\"");
  return send("POST", path, as(who), "key=" + key + "&" + fields);
}

Reply ServedCourse::handIn(const std::string& who, const std::string& code, const std::string& file) const {
  return send("POST", "/api/submissions?problem=sum&file=" + file, as(who), code);
}

nlohmann::json ServedCourse::verdictOf(const std::string& who, const Reply& accepted) const {
  EXPECT_EQ(accepted.status, 202) << accepted.body;
  const std::string path = "/api/submissions/" + accepted.json().at("id").dump();
  awaitPage(who, path, R"("explaining":false)");
  return get(who, path).json().at("verdict");
}

void ServedCourse::awaitPage(const std::string& who, const std::string& path, const std::string& text) const {
  EXPECT_TRUE(comesTrue([&] { return get(who, path).body.find(text) != std::string::npos; }))
      << get(who, path).body;
}

std::string ServedCourse::agreedGradebook() const {
  awaitPage("teacher", "/teacher", "Waiting to be graded: 0.");
  std::string served = get("teacher", "/teacher/gradebook/lab").body;
  const CommandResult graded = course.judge({"grade", "data", "--assignment", "lab.yaml"});
  EXPECT_EQ(graded.exitCode, 0) << graded.err;
  EXPECT_EQ(course.read("results/lab/grades.csv"), served);
  return served;
}

}  // namespace judge::serve
