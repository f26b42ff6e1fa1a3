#include "store/data_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"

namespace judge::store {
namespace {

const std::string kDatabaseFile = "judge.sqlite";

/// It holds the tokens. SQLite gives its other files the mode of this one.
std::shared_ptr<Database> newPrivateDatabase(const fs::path& file) {
  if (!UniqueFd(open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600)))
    throw OperatorError("{}: {}", file.string(), lastError());
  return std::make_shared<Database>(file, Database::Access::Write);
}

std::int64_t checkedVersion(const Database& database, const fs::path& file) {
  const std::int64_t version = database.numberFrom("PRAGMA user_version");
  if (version > Store::kVersion)
    throw OperatorError("{}: is from a later release of the judge", file.string());
  if (version > 0) return version;
  throw OperatorError("{}: is empty or holds no course; restore a backup, or use a new folder",
                      file.string());
}

void refuseSignsOfCourse(const fs::path& folder) {
  constexpr std::string_view kSqliteStart = "SQLite format 3";
  for (const fs::path& entry : listFolder(folder)) {
    const std::string name = entry.filename();
    if (name.starts_with('.')) continue;  // What a first start left when it was killed.
    if (name == "links.csv" || name.find(".sqlite") != std::string::npos || isDataFolder(entry) ||
        (fs::is_regular_file(entry) && readStart(entry, kSqliteStart.size()) == kSqliteStart)) {
      throw OperatorError(
          "{}: has no {}, but {} is a sign of an earlier course; restore a backup as {}, or use a new folder",
          folder.string(), kDatabaseFile, name, (folder / kDatabaseFile).string());
    }
  }
}

/// The file gets its name only once `fill` has succeeded, so that it is always whole.
void makeDatabase(const fs::path& file, const std::function<void(const std::shared_ptr<Database>&)>& fill) {
  const fs::path draft = temporarySibling(file);
  try {
    fill(newPrivateDatabase(draft));
    fs::rename(draft, file);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

fs::path freeNameForCopy(const fs::path& folder, std::int64_t version) {
  fs::path copy = folder / fmt::format("judge-version-{}.sqlite", version);
  for (int count = 2; fs::exists(copy); ++count)
    copy = folder / fmt::format("judge-version-{}-{}.sqlite", version, count);
  return copy;
}

}  // namespace

fs::path databaseFileOf(const fs::path& folder) {
  return folder / kDatabaseFile;
}

bool isDataFolder(const fs::path& folder) {
  std::error_code notAFolder;
  return fs::is_regular_file(fs::symlink_status(folder / kDatabaseFile, notAFolder));
}

DataFolder::DataFolder(const fs::path& folder, const std::function<void(Store&)>& prepare) {
  std::error_code reportedBelow;
  const bool isNew = fs::create_directories(folder, reportedBelow);
  if (isNew) fs::permissions(folder, fs::perms::owner_all);
  lock_ = UniqueFd(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) throw OperatorError("{}: {}", folder.string(), lastError());
  while (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    // A reader's lock is shared, and ends with its copy.
    if (flock(lock_.get(), LOCK_SH | LOCK_NB) != 0)
      throw OperatorError("{}: another server is using this folder, or a pull; stop that first",
                          folder.string());
    flock(lock_.get(), LOCK_UN);
    usleep(100'000);
  }
  const fs::path file = folder / kDatabaseFile;
  try {
    isDataFolder(folder) ? open(file, prepare) : create(file, prepare);
    // Backups and `judge grade` can then read while work comes in. Each change goes on into the main file at
    // once, so that even a kill seldom leaves any behind in the second.
    database_->runScript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 1");
  } catch (const std::exception& error) {
    if (isNew) rmdir(folder.c_str());
    throw OperatorError("{}", error.what());
  }
  onStop_.emplace([this] {
    // Nothing may be written, and so acknowledged, from here on. A thread that is in may be waiting for the
    // end.
    for (int tries = 0; tries < 10'000; ++tries, usleep(1000)) {
      if (database_->trySeize()) return leaveOneFile();
    }
  });
}

DataFolder::~DataFolder() {
  onStop_.reset();
  try {
    leaveOneFile();
  } catch (const JudgeError&) {
    return;  // SQLite tries again as it closes.
  }
}

void DataFolder::open(const fs::path& file, const std::function<void(Store&)>& prepare) {
  database_ = std::make_shared<Database>(file, Database::Access::Write);
  Store& store = store_.emplace(database_);
  const std::int64_t version = checkedVersion(*database_, file);
  const fs::path copy = version < Store::kVersion ? freeNameForCopy(file.parent_path(), version) : "";
  if (!copy.empty()) makeDatabase(copy, [&](const auto& kept) { kept->copy(*database_); });
  try {
    store.transaction([&] {
      store.upgrade();
      prepare(store);
    });
  } catch (...) {
    if (!copy.empty()) unlink(copy.c_str());
    throw;
  }
}

void DataFolder::create(const fs::path& file, const std::function<void(Store&)>& prepare) {
  refuseSignsOfCourse(file.parent_path());
  makeDatabase(file, [&](const std::shared_ptr<Database>& draft) {
    Store store(draft);
    store.transaction([&] {
      store.upgrade();
      prepare(store);
    });
  });
  store_.emplace(database_ = std::make_shared<Database>(file, Database::Access::Write));
}

void DataFolder::leaveOneFile() {
  database_->runScript("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE");
}

Store copyOfDataFolder(const fs::path& folder) try {
  const fs::path file = folder / kDatabaseFile;
  const auto copy = std::make_shared<Database>();
  const UniqueFd lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock.get(), LOCK_SH | LOCK_NB) != 0) {
    copy->copy(Database(file, Database::Access::Read));
  } else {
    // With no server at work, SQLite would have to write beside the file to read it.
    const TempFolder scratch;
    for (const std::string& name : {kDatabaseFile, kDatabaseFile + "-wal", kDatabaseFile + "-journal"}) {
      if (!fs::exists(folder / name)) continue;
      fs::copy_file(folder / name, scratch.path() / name);
      fs::permissions(scratch.path() / name, fs::perms::owner_write, fs::perm_options::add);
    }
    try {
      copy->copy(Database(scratch.path() / kDatabaseFile, Database::Access::Write));
    } catch (const JudgeError& error) {
      throw JudgeError("{}", replaced(error.what(), scratch.path().string(), folder.string()));
    }
  }
  checkedVersion(*copy, file);
  Store store(copy);
  store.upgrade();
  return store;
} catch (const std::exception& error) {
  throw OperatorError("{}", error.what());
}

}  // namespace judge::store
