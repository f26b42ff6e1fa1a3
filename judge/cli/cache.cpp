#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"

namespace judge::cli {
namespace {

int manageCache(const std::string& action, const SharedFlags& flags) {
  const fs::path folder = flags.cacheFolder();
  if (folder.empty()) throw OperatorError("there is no cache folder; name one with --cache");
  job::Cache cache(folder, flags.cacheBytes);
  const job::Cache::Size size = cache.size();
  const std::string content =
      fmt::format("{}, {:.1f} MiB", counted(size.files, "file"), static_cast<double>(size.bytes) / kMiB);
  if (action == "info") {
    fmt::print("folder: {}\nholds:  {}\ncap:    {} MiB\n", folder.string(), content, flags.cacheBytes / kMiB);
    return kDone;
  }
  cache.trim(0);
  if (cache.size().files == size.files && size.files > 0) {
    throw OperatorError("{}: cannot remove its files", folder.string());
  }
  if (!flags.quiet()) fmt::print("Removed {} from {}\n", content, folder.string());
  return kDone;
}

Subcommand::Action defineCache(CLI::App& command) {
  const auto flags = std::make_shared<SharedFlags>();
  const auto action = std::make_shared<std::string>();
  command.add_option("ACTION", *action, "What to do")->required()->check(CLI::IsMember({"info", "clear"}));
  addSharedFlags(command, *flags,
                 "--problems --out --config --encoding --jobs --no-cache --time-limit --memory-limit --all "
                 "--isolation --no-fast-build");
  return [=] { return manageCache(*action, *flags); };
}

const Subcommand kCacheCommand{"cache", "Show or empty the cache of builds and runs", "judge cache info",
                               defineCache};

}  // namespace
}  // namespace judge::cli
