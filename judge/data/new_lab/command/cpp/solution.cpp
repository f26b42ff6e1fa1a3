#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  std::ifstream in(argv[1]);
  if (!in) {
    std::cerr << "cannot open " << argv[1] << '\n';
    return 2;
  }
  int lines = 0;
  for (std::string line; std::getline(in, line);) ++lines;
  if (argc > 2) {
    std::ofstream(argv[2]) << lines << '\n';
  } else {
    std::cout << lines << '\n';
  }
}
