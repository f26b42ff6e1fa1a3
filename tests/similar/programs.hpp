#pragma once

#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::similar {

/// What a student does to hide where a program came from.
struct Disguise {
  std::string prefix = "v";  ///< Of every name.
  bool reorders = false;
  bool pads = false;  ///< With comments, and with statements that do nothing.
};

/// A function of 12 lines that each `seed` writes in its own way, in C, Java ("java"), Python ("py") or Go
/// ("go").
inline std::string functionOf(unsigned seed, const std::string& language = "c",
                              const Disguise& disguise = {}) {
  std::mt19937 random(seed);
  const auto name = [&] { return disguise.prefix + "abcd"[random() % 4]; };
  const auto expression = [&] {
    std::string text = name();
    for (unsigned terms = 1 + random() % 3; terms > 0; --terms) {
      text.append(" ").append(1, "+-*/%&"[random() % 6]).append(" ");
      text += random() % 3 == 0 ? std::to_string(random() % 20) : name();
    }
    return text;
  };
  const bool isPython = language == "py";
  const char* end = isPython ? "" : ";";
  const std::string heading = isPython ? "def {0}{1}({0}a, {0}b, {0}c, {0}d):\n"
                                       : "int {0}{1}(int {0}a, int {0}b, int {0}c, int {0}d) {{\n";
  std::string text =
      replaced(replaced(replaced(heading, "{0}", disguise.prefix), "{1}", std::to_string(seed)), "{{", "{");
  for (int line = 0; line < 9; ++line) {
    text += "  ";
    if (random() % 3 == 0) {
      text += random() % 2 == 0 ? "if (" : "while (";
      text += expression() + (isPython ? "): " : ") ");
    }
    text += name() + " = ";
    text += expression() + end + "\n";
    if (!disguise.pads) continue;
    text += fmt::format("  {}idle{}_{} = {}{}  {} step {}\n\n", isPython ? "" : "int ", seed, line, line, end,
                        isPython ? "#" : "//", line);
    text += fmt::format("  idle{}_{} += 2{}\n", seed, line, end);
  }
  return text + "  return " + expression() + (isPython ? "\n\n" : ";\n}\n");
}

/// Three such functions and nothing else.
inline std::string programOf(unsigned seed, const std::string& language = "c",
                             const Disguise& disguise = {}) {
  std::string text;
  for (unsigned i = 0; i < 3; ++i)
    text += functionOf(10 * seed + (disguise.reorders ? 2 - i : i), language, disguise);
  return language == "java" ? "class " + disguise.prefix + " {\n" + text + "}\n" : text;
}

}  // namespace judge::similar
