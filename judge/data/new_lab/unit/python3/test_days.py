import unittest

from days import days_in


class DaysIn(unittest.TestCase):
    def test_common_year(self) -> None:
        self.assertEqual(days_in(2023), 365)

    def test_leap_year(self) -> None:
        self.assertEqual(days_in(2024), 366)

    def test_century(self) -> None:
        self.assertEqual(days_in(1900), 365)
        self.assertEqual(days_in(2000), 366)
