#include "base/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "base/archive_reader.hpp"
#include "base/error.hpp"

namespace judge::inline base {

ZipWriter::ZipWriter(fs::path file)
    : file_(std::move(file)), archive_(archive_write_new(), archive_write_free) {
  check(archive_write_set_format_zip(archive_.get()) == ARCHIVE_OK);
  check(archive_write_open_filename(archive_.get(), file_.c_str()) == ARCHIVE_OK);
}

void ZipWriter::add(const std::string& name, std::string_view bytes, bool isExecutable) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | (isExecutable ? 0755 : 0644));
  archive_entry_set_size(entry.get(), bytes.size());
  const Utf8Locale forTheName;
  check(archive_write_header(archive_.get(), entry.get()) >= ARCHIVE_WARN);
  check(archive_write_data(archive_.get(), bytes.data(), bytes.size()) ==
        static_cast<la_ssize_t>(bytes.size()));
}

void ZipWriter::close() {
  check(archive_write_close(archive_.get()) == ARCHIVE_OK);
}

void ZipWriter::check(bool succeeded) const {
  if (succeeded) return;
  const char* cause = archive_error_string(archive_.get());
  throw JudgeError("cannot write {}: {}", file_, cause ? cause : lastError());
}

}  // namespace judge::inline base
