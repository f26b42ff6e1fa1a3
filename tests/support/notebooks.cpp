#include "support/notebooks.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.hpp"

namespace judge {

std::string notebookOf(const std::vector<std::string>& cells, std::size_t pictureBytes,
                       const std::string& language) {
  nlohmann::json notebook{{"nbformat", 4}, {"nbformat_minor", 4}, {"cells", nlohmann::json::array()}};
  notebook["metadata"]["kernelspec"] = {
      {"name", language}, {"display_name", language}, {"language", language}};
  for (const std::string& text : cells) {
    std::vector<std::string> lines = splitLines(text);
    for (std::size_t at = 0; at + 1 < lines.size(); ++at) lines[at] += '\n';
    nlohmann::json cell{{"cell_type", "markdown"}, {"metadata", nlohmann::json::object()}, {"source", lines}};
    if (!text.starts_with("# Text")) {
      const nlohmann::json data{{"text/plain", "3"},
                                {"image/png", std::string(std::exchange(pictureBytes, 0), 'A')}};
      cell.update({{"cell_type", "code"}, {"execution_count", 1}});
      cell["outputs"][0] = {{"output_type", "display_data"}, {"data", data}, {"metadata", cell["metadata"]}};
    }
    notebook["cells"].push_back(cell);
  }
  return notebook.dump(1);
}

}  // namespace judge
