#pragma once

#include <string>
#include <vector>

namespace judge {

/// A notebook as Jupyter saves it. A cell that starts with "# Text" is Markdown. The first cell of code has a
/// stored picture of `pictureBytes`, and each has the stored output "3".
std::string notebookOf(const std::vector<std::string>& cells, std::size_t pictureBytes = 0,
                       const std::string& language = "python");

}  // namespace judge
