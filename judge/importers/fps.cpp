// FPS, the "free problem set", is the XML that HUSTOJ and QingdaoU export.

#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "importers/format.hpp"
#include "package/reading.hpp"
#include "package/xml.hpp"

namespace judge::importers {
namespace {

using package::XmlFile;

constexpr std::size_t kMostFpsProblems = 5000;
constexpr std::ptrdiff_t kMostPartsOfProblem = 2500;
constexpr std::size_t kMostPictures = 200;
constexpr std::size_t kLongestTitle = 500;

/// HUSTOJ's judge.conf gives these to each language that runs in an interpreter or a virtual machine.
const std::string kHustojExtraLimits =
    "extra_limits: {time: 2, memory: 64, languages: [java, python3, pypy3, javascript, csharp, kotlin, ruby, "
    "php]}\n";

using FileTexts = std::map<std::string, std::string>;

/// A text with `]]>` in it comes in several parts.
std::string textOfElement(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node part : element.children()) text += part.value();
  return text;
}

class FpsItem {
 public:
  FpsItem(const XmlFile& xml, pugi::xml_node item, Output& output)
      : xml_(xml),
        item_(item),
        output_(output),
        title_(joined(splitWords(shortened(trimmed(text("title")), kLongestTitle)), " ")) {}

  const std::string& title() const { return title_; }

  FileTexts files() {
    if (std::distance(item_.begin(), item_.end()) > kMostPartsOfProblem ||
        item_.select_nodes("img").size() > kMostPictures)
      refuse(fmt::format("it is over the limit of {} elements or {} pictures", kMostPartsOfProblem,
                         kMostPictures));
    if (!trimmed(text("interactor")).empty()) refuse("<interactor> is not supported");
    const std::string languages = languagesWithoutAddedCode();
    addPairs("sample");
    addPairs("test");
    if (files_.empty()) refuse("it has no tests");
    const bool hasChecker = addChecker();
    files_["grading.yaml"] =
        fmt::format("time_limit: {}\nmemory_limit: {}\n{}", limit("time_limit", "s", "ms", 1000),
                    limit("memory_limit", "mb", "kb", 1024), hasChecker ? "" : "compare: lines\n");
    files_["grading.yaml"] += kHustojExtraLimits + languages;
    files_[package::kDomjudgeFile] = fmt::format("name = \"{}\"\n", replaced(title(), "\"", "'"));
    files_["statement.html"] = statement();
    addPrograms("solution", "solution");
    addPrograms("template", "starter/main");
    return std::move(files_);
  }

 private:
  std::string text(const char* key) const { return textOfElement(item_.child(key)); }

  [[noreturn]] void refuse(const std::string& cause) const {
    xml_.fail(item_, "'{}' was not imported: {}", title(), cause);
  }

  void warn(const std::string& what) const { output_.warn("'{}': {}", title(), what); }

  double limit(const char* key, const char* unit, const char* smallUnit, double ratio) const {
    const std::string given = lowerAscii(item_.child(key).attribute("unit").as_string(unit));
    const auto number = parseNumber(trimmed(text(key)));
    if (!number || (given != unit && given != smallUnit))
      refuse(fmt::format("<{}> is not a number of {} or {}", key, unit, smallUnit));
    return given == unit ? *number : *number / ratio;
  }

  /// HUSTOJ can put code around the programs of a language. Here they would lack it, so that language is not
  /// accepted.
  std::string languagesWithoutAddedCode() const {
    std::vector<std::string> languages{"c", "cpp", "java", "python3"};
    bool isLimited = false;
    for (const pugi::xml_node part : item_.children()) {
      if (!isOneOf(part.name(), {"prepend", "append"}) || trimmed(textOfElement(part)).empty()) continue;
      const std::string language = lowerAscii(part.attribute("language").value());
      if (isOneOf(language, {"c", "c++", "cc", "cpp", "clang", "clang++"}) || language.starts_with("sql"))
        refuse(fmt::format("<{}> is not supported", part.name()));
      warn(fmt::format("<{}> is not supported, so {} is not accepted", part.name(),
                       part.attribute("language").value()));
      std::erase(languages, language.starts_with("py") ? "python3" : language);
      isLimited = true;
    }
    return isLimited ? fmt::format("languages: [{}]\n", joined(languages, ", ")) : "";
  }

  /// Inputs and outputs belong together by name, else by position.
  void addPairs(const std::string& kind) {
    std::map<std::string, std::string> outputs;
    const auto keyOf = [](pugi::xml_node node, std::size_t& position) {
      const std::string name = node.attribute("name").value();
      return name.empty() ? std::to_string(++position) + "." : name;
    };
    const std::string inputKey = kind + "_input";
    const std::string outputKey = kind + "_output";
    std::size_t position = 0;
    for (const pugi::xml_node output : item_.children(outputKey.c_str()))
      outputs[keyOf(output, position)] = textOfElement(output);
    position = 0;
    std::size_t number = 0;
    for (const pugi::xml_node input : item_.children(inputKey.c_str())) {
      const std::string key = keyOf(input, position);
      if (!outputs.contains(key)) refuse(fmt::format("a <{}> has no <{}>", inputKey, outputKey));
      // HUSTOJ makes no test of a sample with no input.
      if (kind == "sample" && trimmed(textOfElement(input)).empty() &&
          (item_.child("test_input") || trimmed(outputs[key]).empty()))
        continue;
      if (key.ends_with(']'))
        warn(fmt::format("the points in the name {} are not kept; all tests weigh the same", key));
      const std::string stem = fmt::format("{}-{:02}", kind, ++number);
      files_[stem + ".in"] = textOfElement(input);
      files_[stem + ".out"] = std::move(outputs.extract(key).mapped());
    }
  }

  bool addChecker() {
    const char* key = trimmed(text("tpj")).empty() ? "spj" : "tpj";
    const std::string code = text(key);
    if (trimmed(code).empty()) return false;
    const std::string language = item_.child(key).attribute("language").as_string("C");
    if (language != "C" && language != "C++")
      refuse(fmt::format("a checker in '{}' is not supported", language));
    files_[language == "C" ? "spj.c" : "spj.cc"] = code;
    if (contains(code, "#include \"testlib.h\"") && !contains(code, "_TESTLIB_H_"))
      warn("its checker needs testlib.h, which the file does not hold; put that beside it");
    return true;
  }

  void addPrograms(const char* key, const std::string& stem) {
    static const std::map<std::string, std::string> extensions{
        {"c", ".c"},       {"c++", ".cpp"},    {"cc", ".cpp"}, {"java", ".java"},
        {"python", ".py"}, {"python3", ".py"}, {"py", ".py"}};
    std::vector<std::string> leftOut;
    bool hasOne = false;
    for (const pugi::xml_node program : item_.children(key)) {
      const std::string language = program.attribute("language").value();
      const auto extension = extensions.find(lowerAscii(language));
      if (trimmed(textOfElement(program)).empty()) continue;
      if (extension == extensions.end() || (hasOne && stem == "solution")) {
        leftOut.push_back(language);
      } else {
        files_[stem + extension->second] = textOfElement(program);
        hasOne = true;
      }
    }
    if (!leftOut.empty()) warn(fmt::format("left out the <{}> in {}", key, joined(leftOut, ", ")));
  }

  /// Its parts are HTML already. The policy keeps their scripts from running.
  std::string statement() const {
    std::string page = fmt::format(
        "<!doctype html>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
        "'unsafe-inline'\">\n<h1>{}</h1>\n",
        replaced(replaced(title(), "&", "&amp;"), "<", "&lt;"));
    for (const auto& [key, heading] : {std::pair("description", "Task"),
                                       {"input", "Input"},
                                       {"output", "Output"},
                                       {"hint", "Hint"},
                                       {"source", "Source"}}) {
      if (!trimmed(text(key)).empty()) page += fmt::format("<h2>{}</h2>\n{}\n", heading, text(key));
    }
    for (const pugi::xml_node image : item_.children("img")) {
      const std::string source = textOfElement(image.child("src"));
      // Unlike std::string::find, it takes linear time.
      const auto* at =
          static_cast<const char*>(memmem(page.data(), page.size(), source.data(), source.size()));
      if (at != nullptr && !source.empty())
        page.replace(at - page.data(), source.size(),
                     "data:image/png;base64," + textOfElement(image.child("base64")));
    }
    return page;
  }

  const XmlFile& xml_;
  pugi::xml_node item_;
  Output& output_;
  std::string title_;
  FileTexts files_;
};

bool isFpsFile(const fs::path& file) {
  return lowerExtension(file) == ".xml" &&
         (file.filename() != package::kPolygonFile || contains(readStart(file, kKiB), "<fps"));
}

bool isFps(const Source& source) {
  return (source.isFile || source.isZip) && !source.files.empty() &&
         std::ranges::all_of(source.files, isFpsFile);
}

void convertFps(const Source& source, Output& output) {
  refuseSwollenXml(source);
  for (const fs::path& file : source.files) {
    const XmlFile xml(file, kGiB, source.encoding);
    if (xml.root().name() != std::string("fps"))
      xml.fail(xml.root(), "expected <fps>, as HUSTOJ and QingdaoU export it");
    const auto items = xml.root().children("item");
    if (output.count() + std::distance(items.begin(), items.end()) > kMostFpsProblems)
      xml.fail(xml.root(), "is over the limit of {} problems in one import", kMostFpsProblems);
    for (const pugi::xml_node node : items) {
      FpsItem item(xml, node, output);
      output.addProblem(item.title(), [&](const fs::path& folder) {
        for (const auto& [name, text] : item.files()) writeFile(folder / name, text);
      });
    }
  }
}

}  // namespace

const Format kFps{isFps, convertFps};

}  // namespace judge::importers
