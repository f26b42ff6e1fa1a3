// Built with and without precompiled headers, which must give the same program. It leans on what instantiating early
// could upset: the header's own templates, a specialisation, an overload declared late, and a macro from above.
#define PROBE_DOTS(extra) (3 + extra)
#include <string>

struct Cell {
  int value;
};

template <class T>
int weigh(const T&) {
  return 1;
}

template <>
int weigh(const std::string& text) {
  return static_cast<int>(text.size());
}

template <class T>
std::string show(const T& item) {
  return name(item) + std::string(PROBE_DOTS(weigh(item)), '.');
}

std::string name(const Cell& cell) {
  return cell.value > 0 ? "wall" : "floor";
}

int helper(int);

int main(int count, char**) {
  const Cell cell = {helper(count)};
  static std::string shown = show(cell);
  return weigh(shown + std::string("end"));
}
