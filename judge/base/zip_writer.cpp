#include "base/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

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
  // libarchive marks a name as UTF-8 only if the thread's locale is that.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  const int status = archive_write_header(archive_.get(), entry.get());
  uselocale(previous);
  check(status >= ARCHIVE_WARN);
  check(archive_write_data(archive_.get(), bytes.data(), bytes.size()) ==
        static_cast<la_ssize_t>(bytes.size()));
}

void ZipWriter::close() {
  check(archive_write_close(archive_.get()) == ARCHIVE_OK);
}

void ZipWriter::check(bool succeeded) const {
  if (succeeded) return;
  const char* cause = archive_error_string(archive_.get());
  throw JudgeError("cannot write {}: {}", file_.string(), cause ? cause : lastError());
}

}  // namespace judge::inline base
