import unittest

from rainfall import median, wettest


class RainfallTest(unittest.TestCase):
    def test_wettest_day(self) -> None:
        self.assertEqual(wettest([1, 7, 2]), 2)

    def test_median_of_one_day(self) -> None:
        self.assertEqual(median([4]), 4)

    def test_median_of_odd_count(self) -> None:
        self.assertEqual(median([9, 1, 5]), 5)

    def test_median_of_even_count(self) -> None:
        self.assertEqual(median([8, 1, 2, 4]), 3)
