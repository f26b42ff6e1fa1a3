#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return judge::cli::runCommandLine(argc, argv);
}
