#include <iostream>

int main(int argc, char** argv) {
  // Count the lines of the file that the first argument names.
}
