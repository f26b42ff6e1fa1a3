#include "base/pattern.hpp"
#include "cli/flags.hpp"
#include "serve/site.hpp"

namespace judge::cli {
namespace {

struct ServeFlags {
  std::vector<std::string> assignments;
  std::string address = "127.0.0.1:8080";
  bool noExplanations = false;
  serve::ServeOptions server;
  SharedFlags shared;
};

int runServer(const ServeFlags& flags) {
  serve::ServeOptions options = flags.server;
  options.session = flags.shared;
  options.assignments.assign(flags.assignments.begin(), flags.assignments.end());
  options.explain.enabled = !flags.noExplanations;
  if (options.url.ends_with('/')) options.url.pop_back();
  serve::serveCourse(options, flags.address, flags.shared.console,
                     [](const std::string& url, const std::string& link) {
                       fmt::print("listening on {}\nthe teacher's link: {}\n", url, link);
                       std::fflush(stdout);
                     });
  return kDone;
}

Subcommand::Action defineServe(CLI::App& command) {
  const auto flags = std::make_shared<ServeFlags>();
  const auto urlMistake = [](const std::string& url) {
    return Pattern(R"(\Ahttps?://[^/?#\s]+/?\z)").find(url)
               ? ""
               : "'" + url + "' is not an address such as https://judge.example.org";
  };
  command.add_option("--assignment", flags->assignments, "An assignment file; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->take_all()
      ->required();
  addPathOption(command, "--roster", flags->server.roster,
                "The students, each of whom gets a link; optional once --data has students")
      ->type_name("FILE");
  addPathOption(command, "--staff", flags->server.staff,
                "More teachers and markers, with the headings name, email and role")
      ->type_name("FILE");
  addPathOption(command, "--data", flags->server.data, "Where the links and all work are kept")
      ->type_name("DIR")
      ->required();
  command
      .add_option("--listen", flags->address,
                  "The address and port; 0 takes a free port (default: 127.0.0.1:8080)")
      ->type_name("HOST:PORT");
  command.add_option("--url", flags->server.url, "How students reach the server, if it is behind a proxy")
      ->type_name("URL")
      ->check(urlMistake);
  addTermFlag(command, flags->shared);
  addLanguageFlag(command, flags->server.explain.language);
  command.add_flag("--no-explain", flags->noExplanations, "Give verdicts without explanations");
  addSharedFlags(command, flags->shared, "--out");
  return [flags] { return runServer(*flags); };
}

const Subcommand kServeCommand{"serve", "Let students hand in and get a verdict in the browser",
                               "judge serve --assignment lab1.yaml --roster roster.csv --data course-data",
                               defineServe};

}  // namespace
}  // namespace judge::cli
