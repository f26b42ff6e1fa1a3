# shellcheck shell=bash
# Makes the labs of unit tests that bench/run times. In each the student writes a heap, and there are 20 tests.
# A lab LAB has LAB_source NUMBER, which differs for each number, LAB_head, and LAB_test NUMBER.

heap_class='class Heap { std::vector<int> items_; public: Heap(); int size() const; void push(int); int pop(); };'

googletest_source() {
  cat <<PROGRAM
#include "heap.hpp"

#include <algorithm>
#include <stdexcept>

Heap::Heap() { items_.reserve($((16 + $1))); }
int Heap::size() const { return static_cast<int>(items_.size()); }
void Heap::push(int item) {
  items_.push_back(item);
  std::push_heap(items_.begin(), items_.end());
}
int Heap::pop() {
  if (items_.empty()) throw std::out_of_range("empty");
  std::pop_heap(items_.begin(), items_.end());
  const int item = items_.back();
  items_.pop_back();
  return item;
}
PROGRAM
}

googletest_head() { printf '%s\n' '#include <gtest/gtest.h>' '#include "heap.hpp"'; }

googletest_test() {
  cat <<PROGRAM
TEST(Heap, sorts_$1) {
  Heap heap;
  for (int item = 0; item < $1; item++) heap.push(item);
  EXPECT_EQ(heap.size(), $1);
  for (int item = $1 - 1; item >= 0; item--) EXPECT_EQ(heap.pop(), item);
  EXPECT_THROW(heap.pop(), std::out_of_range);
}
PROGRAM
}

# The same tests, where the student writes the header. It holds the whole heap.
header_source() {
  printf '%s\n' '#include <vector>' "$heap_class"
  googletest_source "$1" | sed '1d; s/^\(.*Heap::\)/inline \1/'
}

header_head() { googletest_head; }
header_test() { googletest_test "$1"; }

pytest_source() {
  cat <<PROGRAM
import heapq

class Heap:
    def __init__(self):
        self.items = []
        self.capacity = $((1000 + $1))

    def size(self):
        return len(self.items)

    def push(self, item):
        if self.size() == self.capacity:
            raise OverflowError("full")
        heapq.heappush(self.items, -item)

    def pop(self):
        return -heapq.heappop(self.items)
PROGRAM
}

pytest_head() { printf '%s\n' 'import pytest' 'from heap import Heap'; }

pytest_test() {
  cat <<PROGRAM

def test_sorts_$1():
    heap = Heap()
    for item in range($1):
        heap.push(item)
    assert heap.size() == $1
    assert [heap.pop() for _ in range($1)] == list(reversed(range($1)))
    with pytest.raises(IndexError):
        heap.pop()
PROGRAM
}

pandas_source() { pytest_source "$1"; }

pandas_head() { printf '%s\n' 'import numpy as np' 'import pandas as pd' 'from heap import Heap'; }

pandas_test() {
  cat <<PROGRAM

def test_sorts_$1():
    table = pd.DataFrame({"item": np.arange($1) * 7 % 11})
    heap = Heap()
    for item in table["item"]:
        heap.push(int(item))
    assert heap.size() == len(table)
    np.testing.assert_array_equal([heap.pop() for _ in range($1)], table["item"].sort_values(ascending=False))
PROGRAM
}

unittest_source() { pytest_source "$1"; }

unittest_head() { printf '%s\n' 'import unittest' 'from heap import Heap' '' 'class HeapTest(unittest.TestCase):'; }

unittest_test() {
  cat <<PROGRAM

    def test_sorts_$1(self):
        heap = Heap()
        for item in range($1):
            heap.push(item)
        self.assertEqual(heap.size(), $1)
        self.assertEqual([heap.pop() for _ in range($1)], list(reversed(range($1))))
        with self.assertRaises(IndexError):
            heap.pop()
PROGRAM
}

junit_source() {
  cat <<PROGRAM
import java.util.*;
public class Heap {
  private final Queue<Integer> items = new PriorityQueue<>($((16 + $1)), Collections.reverseOrder());
  public int size() { return items.size(); }
  public void push(int item) { items.add(item); }
  public int pop() { return items.remove(); }
}
PROGRAM
}

junit_head() {
  printf '%s\n' 'import static org.junit.jupiter.api.Assertions.*;' 'import java.util.NoSuchElementException;' \
    'import org.junit.jupiter.api.Test;' 'class HeapTest {'
}

junit_test() {
  cat <<PROGRAM
  @Test
  void sorts_$1() {
    Heap heap = new Heap();
    for (int item = 0; item < $1; item++) heap.push(item);
    assertEquals($1, heap.size());
    for (int item = $1 - 1; item >= 0; item--) assertEquals(item, heap.pop());
    assertThrows(NoSuchElementException.class, heap::pop);
  }
PROGRAM
}

# make_lab LAB CLASS COUNT: makes problems/heap and its students. The first VISIBLE tests are visible.
make_lab() {
  local problem=problems/heap file=heap.py tests=test_heap.py framework=${1/pandas/pytest} number visible=()
  [[ $1 != googletest ]] || file=heap.cpp tests=heap_test.cpp
  [[ $1 != header ]] || file=heap.hpp tests=heap_test.cpp framework=googletest
  [[ $1 != junit ]] || file=Heap.java tests=HeapTest.java
  mkdir -p "$problem/solution"
  "$1_source" 1000 >"$problem/solution/$file"
  {
    "$1_head"
    for ((number = 1; number <= 20; number++)); do "$1_test" "$number"; done
    [[ $1 != junit ]] || echo '}'
  } >"$problem/$tests"
  for ((number = 1; number <= ${VISIBLE:-0}; number++)); do visible+=("    - '*sorts_$number'"); done
  {
    printf '%s\n' "submit: [$file]" 'unit_tests:' "  framework: $framework" "  files: [$tests]"
    ((${#visible[@]} == 0)) || printf '%s\n' '  visible:' "${visible[@]}"
  } >"$problem/grading.yaml"
  if [[ $1 == googletest ]]; then
    echo 'provide: [heap.hpp]' >>"$problem/grading.yaml"
    printf '%s\n' '#include <vector>' "$heap_class" >"$problem/heap.hpp"
  fi
  for ((number = 0; number < $3; number++)); do
    mkdir -p "$2/student-$number"
    "$1_source" "$number" >"$2/student-$number/$file"
  done
}
