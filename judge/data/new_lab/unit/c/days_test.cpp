#include <gtest/gtest.h>

extern "C" {
#include "days.h"
}

TEST(DaysIn, CommonYear) {
  EXPECT_EQ(days_in(2023), 365);
}

TEST(DaysIn, LeapYear) {
  EXPECT_EQ(days_in(2024), 366);
}

TEST(DaysIn, Century) {
  EXPECT_EQ(days_in(1900), 365);
  EXPECT_EQ(days_in(2000), 366);
}
