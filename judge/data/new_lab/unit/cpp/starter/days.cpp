#include "days.hpp"

int days_in(int year) {
  return 0;
}
