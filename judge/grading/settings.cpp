#include "grading/settings.hpp"

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/text.hpp"

namespace judge::grading {

Settings loadSettings(const fs::path& file) {
  Settings settings{.file = file};
  for (const char* table : {"languages.yaml", "more_languages.yaml"})
    build::readLanguages(Yaml::parse(dataFile(table), table), settings.languages);
  if (file.empty()) return settings;

  const Yaml root = Yaml::load(file);
  root.requireKnownKeys({"languages", "aliases", "habits", "encoding"});
  build::readLanguages(root["languages"], settings.languages);
  for (const auto& [problem, names] : root["aliases"].entries()) settings.aliases[problem] = names.texts();
  if (const Yaml habits = root["habits"]) {
    const std::string choice = lowerAscii(habits.text());
    if (choice != "strict" && choice != "lenient") habits.fail("must be strict or lenient");
    settings.lenientHabits = choice == "lenient";
  }
  if (const Yaml encoding = root["encoding"]) {
    settings.encoding = encoding.text();
    if (!isKnownEncoding(settings.encoding)) encoding.fail("is not a known encoding, such as GBK or Big5");
  }
  return settings;
}

}  // namespace judge::grading
