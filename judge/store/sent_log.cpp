#include "store/sent_log.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "base/error.hpp"
#include "store/data_folder.hpp"

namespace judge::store {
namespace {

constexpr std::array<std::string_view, SentPart::Count> kPartNames{"points", "comment", "page"};

}  // namespace

// Each call has a connection of its own, so that a server can start and stop meanwhile.

SentLog::SentLog(const fs::path& folder, std::string place)
    : file_(databaseFileOf(folder)),
      place_(std::move(place)),
      lock_(open((folder / ".push").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (!lock_) throw OperatorError("{}: {}", folder.string(), lastError());
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
    throw OperatorError("{}: another push is using this folder", folder.string());
}

std::vector<SentPart> SentLog::partsOf(const std::string& account) const {
  const Database database(file_, Database::Access::Write);
  std::vector<SentPart> parts;
  for (Database::Query row(
           database,
           "SELECT part, value, basis, arrived FROM sent_parts WHERE place = ? AND account = ? "
           "ORDER BY id",
           place_, account);
       row.step();) {
    const SentPart part{valueNamed<SentPart::Kind>(row.text(), kPartNames), row.text(), row.text()};
    if (row.number() != 0) std::erase_if(parts, [&](const SentPart& each) { return each.kind == part.kind; });
    parts.push_back(part);
  }
  return parts;
}

void SentLog::addTried(const std::string& account, const std::vector<SentPart>& parts) {
  add(account, parts, false);
}

void SentLog::addArrived(const std::string& account, const std::vector<SentPart>& parts) {
  add(account, parts, true);
}

void SentLog::add(const std::string& account, const std::vector<SentPart>& parts, bool haveArrived) {
  if (parts.empty()) return;
  Database database(file_, Database::Access::Write);
  database.transaction([&] {
    for (const SentPart& part : parts) {
      database.run("INSERT INTO sent_parts VALUES (NULL, ?, ?, ?, ?, ?, strftime('%s', 'now'), ?)", place_,
                   account, kPartNames.at(part.kind), part.value, part.basis, std::int64_t{haveArrived});
    }
  });
}

}  // namespace judge::store
