import unittest

from stack import Stack


class StackTest(unittest.TestCase):
    def test_starts_empty(self) -> None:
        self.assertEqual(len(Stack()), 0)

    def test_pops_newest_first(self) -> None:
        stack = Stack()
        stack.push(1)
        stack.push(2)
        self.assertEqual([stack.pop(), stack.pop()], [2, 1])

    def test_two_stacks_are_apart(self) -> None:
        first, second = Stack(), Stack()
        first.push(1)
        self.assertEqual(len(second), 0)

    def test_empty_pop_raises(self) -> None:
        self.assertRaises(IndexError, Stack().pop)
