#include "authoring/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "base/error.hpp"
#include "base/temp_folder.hpp"

namespace judge::authoring {

void writeZip(const fs::path& zip, const std::string& folder, const ZipEntries& entries) {
  const TempFolder scratch;
  const fs::path draft = scratch.path() / "draft.zip";
  const std::unique_ptr<archive, int (*)(archive*)> out(archive_write_new(), archive_write_free);
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    const char* cause = archive_error_string(out.get());
    throw JudgeError("cannot write {}: {}", zip.string(), cause ? cause : lastError());
  };
  check(archive_write_set_format_zip(out.get()) == ARCHIVE_OK);
  check(archive_write_open_filename(out.get(), draft.c_str()) == ARCHIVE_OK);
  for (const auto& [name, file] : entries) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), (fs::path(folder) / name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), file.content.size());
    check(archive_write_header(out.get(), entry.get()) == ARCHIVE_OK);
    const std::string bytes = file.content.text();
    check(archive_write_data(out.get(), bytes.data(), bytes.size()) == static_cast<la_ssize_t>(bytes.size()));
  }
  check(archive_write_close(out.get()) == ARCHIVE_OK);
  job::Blob::ofFile(draft).saveAs(zip);
}

}  // namespace judge::authoring
