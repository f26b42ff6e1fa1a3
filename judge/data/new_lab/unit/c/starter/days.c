#include "days.h"

int days_in(int year) {
  return 0;
}
