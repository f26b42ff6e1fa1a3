#include "git/fetch.hpp"

#include <netinet/in.h>

#include <random>

#include "git/timeline.hpp"
#include "support/support.hpp"

namespace judge::git {
namespace {

void commitIn(const fs::path& folder, const std::map<std::string, std::string>& files) {
  writeTree(folder, files);
  const CommandResult done = runCommand(
      {"sh", "-c",
       "git init -q && git add . && git -c user.name=s -c user.email=s@example.org commit -qm work"},
      {folder, "", {{"GIT_CONFIG_GLOBAL", "/dev/null"}}});
  ASSERT_EQ(done.exitCode, 0) << done.err;
}

TEST(Fetch, OneOverALimitLeavesWhatWasKept) {
  const TempFolder folder;
  const Address address{"student", folder.path() / "student", folder.path()};
  const fs::path kept = folder.path() / "kept";
  commitIn(address.path, {{"a", "small"}});
  const std::string first = fetch(address, kept).tip;
  const std::vector<fs::path> packs = listFolder(kept / "objects/pack");
  std::string noise(2 * kMiB, ' ');
  std::ranges::generate(noise, std::mt19937());
  commitIn(address.path, {{"b", noise}});

  EXPECT_EQ(fetch(address, kept, {.bytes = kMiB}).cause, "is over the limit of 1 MiB");
  EXPECT_EQ(fetch(address, kept, {.objects = 5}).cause, "is over the limit of 5 objects");
  EXPECT_EQ(Repository(kept).head(), first);
  EXPECT_EQ(listFolder(kept / "objects/pack"), packs);

  writeFile(kept / "refs/heads/fetched.lock", "left by a fetch that was killed");
  EXPECT_EQ(Repository(kept).commits({fetch(address, kept).tip}).size(), 2U);
}

TEST(Fetch, ASilentHostIsGivenUp) {
  const UniqueFd listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof place;
  ASSERT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&place), size), 0);
  ASSERT_EQ(listen(listener.get(), 1), 0);
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&place), &size);
  const TempFolder kept;
  const Fetched fetched = fetch({fmt::format("git://127.0.0.1:{}/lab1", ntohs(place.sin_port))}, kept.path(),
                                {.silence = std::chrono::seconds(1), .time = std::chrono::seconds(30)});
  EXPECT_EQ(fetched.state, Fetched::State::Silent) << fetched.cause;
}

TEST(Address, NoSecretIsShown) {
  for (const auto& [text, shown] : std::map<std::string, std::string>{
           {"https://me:pass@host/a.git", "https://host/a.git"},
           {"unable to access 'https://token@host:8443/a/': 500",
            "unable to access 'https://host:8443/a/': 500"},
           {"https://me@example.org:p@ss@host/a", "https://host/a"},
           {"https://me:pa/ss@host/a", "https://host/a"},
           {"https://host/a.git?private_token=pass", "https://host/a.git"},
           {"https://me:pass@host/s@example.org/a", "https://host/s@example.org/a"},
           {"https://host:8443/s@example.org/a", "https://host:8443/s@example.org/a"},
           {"git@host:course/a.git", "git@host:course/a.git"}})
    EXPECT_EQ(withoutSecrets(text), shown);
}

TEST(Address, ACellCannotChooseTheHost) {
  for (const char* text : {"https://{login}.example.org/a", "https://example.org{login}/a", "{login}@host:a",
                           "ssh://{login}@host/a", "ext::sh -c {login}", "-oProxyCommand:{login}"})
    EXPECT_THAT(operatorErrorOf([&] { const AddressPattern refused(text, "."); }),
                HasSubstr("only in the path"))
        << text;
  const auto cell = [](const std::string&) { return "night owls"; };
  EXPECT_EQ(AddressPattern("https://host/{team}.git", ".").filled(cell).text,
            "https://host/night%20owls.git");
  EXPECT_EQ(AddressPattern("git@host:{team}/a", ".").filled(cell).text, "git@host:night owls/a");
  EXPECT_EQ(AddressPattern("repos/{team}", "/course").filled(cell).path, "/course/repos/night owls");
}

TEST(Timeline, EachPullBoundsWhatItDidNotSee) {
  constexpr std::int64_t kStart = 1'800'000'000;
  const std::vector<Commit> commits{{"a", "", {}, kStart},
                                    {"side", "", {"a"}, kStart + 30},
                                    {"b", "", {"a"}, kStart + 10},
                                    {"merge", "", {"b", "side"}, kStart + 20},
                                    {"forged", "", {"b"}, kStart + 11},
                                    {"future", "", {"forged"}, kStart + 9999}};
  const auto at = [](std::int64_t seconds, const char* tip) {
    return Sighting{kStart + seconds, kStart + seconds + 1, tip};
  };
  std::string found;
  for (const Version& each : timelineOf(
           commits, {at(100, "merge"), at(200, ""), at(300, "merge"), at(400, "future"), at(500, "b")}))
    found += fmt::format("{}{}={} ", each.commit.id, std::string(each.returns, '\''), each.seconds - kStart);
  EXPECT_EQ(found, "a=0 b=10 merge=30 forged=300 future=401 b'=401 ");
}

}  // namespace
}  // namespace judge::git
