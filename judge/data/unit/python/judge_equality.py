"""Finds values that equal everything among those that the tests compare."""

import ast
import collections
import sys
from types import WrapperDescriptorType
from typing import Any

WATCH = "@judge_watch"
PLAIN = frozenset([int, float, complex, bool, str, bytes, type(None)])
CONTAINERS: list[Any] = [list, tuple, set, frozenset, collections.deque, dict]
# A test may compare in a long loop, so the search is bounded.
MOST_VISITS = 2000
MOST_PROBES_OF_A_CLASS = 100


def call_of(function: str, node: ast.expr, *more: ast.expr) -> ast.expr:
    """A call that stands in the place of its first argument."""
    name = ast.copy_location(ast.Name(function, ast.Load()), node)
    return ast.copy_location(ast.Call(name, [node, *(ast.copy_location(one, node) for one in more)], []), node)


class WatchOperands(ast.NodeTransformer):
    """Passes what ==, != and `in` compare, and the arguments of assertEqual and its like, through the watch."""

    def watched(self, node: ast.expr, side: int) -> ast.expr:
        if isinstance(node, (ast.Constant, ast.Starred)):
            return node
        return call_of(WATCH, node, ast.Constant(side))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if any(isinstance(one, (ast.Eq, ast.NotEq, ast.In, ast.NotIn)) for one in node.ops):
            is_lookup = -1 if isinstance(node.ops[0], (ast.In, ast.NotIn)) else 1
            node.left = self.watched(node.left, 0)
            node.comparators = [self.watched(one, is_lookup * at) for at, one in enumerate(node.comparators, 1)]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "attr", getattr(node.func, "id", "")).startswith("assert"):
            node.args = [self.watched(one, at) for at, one in enumerate(node.args)]
            for at, keyword in enumerate(node.keywords, len(node.args)):
                keyword.value = self.watched(keyword.value, at)
        return node


class Opaque:
    pass


def equals_everything(value: Any) -> bool:
    """Nothing equals two different values of a kind, unless it equals them all."""
    pairs: list[tuple[object, object]] = [(Opaque(), Opaque()), (10**12 + 39, -(10**12) - 61)]
    # An empty collection that compares item by item has a lesser fault, which is for the tests to find.
    if not hasattr(type(value), "__iter__") and not hasattr(type(value), "__getitem__"):
        pairs += [("\0one", "\0other"), ([Opaque()], [Opaque()])]
    for one, other in pairs:
        try:
            if value == one and value == other:
                return True
        except Exception:
            continue
    return False


class Watch:
    """Counts them for each operand, so that a test may use as many as it did with the reference, such as mock.ANY."""

    def __init__(self, test_paths: set[str]) -> None:
        self.test_paths = test_paths
        self.counts: dict[str, int] = {}
        self.classes: dict[str, str] = {}
        self.probes: collections.Counter[type] = collections.Counter()

    def clear(self) -> None:
        self.counts, self.classes = {}, {}
        self.probes.clear()

    def __call__(self, value: Any, side: int) -> Any:
        is_hashed = side < 0 and isinstance(value, (set, frozenset, dict))
        found = [] if type(value) in PLAIN or is_hashed else self.search(value)
        if found:
            frame = sys._getframe(1)
            place = f"{frame.f_code.co_name}:{frame.f_lineno - frame.f_code.co_firstlineno}:{side}"
            self.counts[place] = max(self.counts.get(place, 0), len(found))
            self.classes[place] = found[0]
        return value

    def search(self, root: Any) -> list[str]:
        found, waiting, seen = [], [root], {id(root)}
        while waiting:
            value = waiting.pop()
            parts: list[Any] = []
            for kind in CONTAINERS:
                if issubclass(type(value), kind):
                    parts = [*kind.__iter__(value), *(dict.values(value) if kind is dict else ())]
            if self.has_own_equality(type(value)):
                if equals_everything(value):
                    found.append(type(value).__name__)
                    continue
                self.probes[type(value)] += 1
                fields = getattr(value, "__dict__", None)  # A class may have a method of that name.
                parts += fields.values() if isinstance(fields, dict) else ()
            if PLAIN.issuperset(map(type, parts)):
                continue
            for part in parts:
                if len(seen) < MOST_VISITS and type(part) not in PLAIN and id(part) not in seen:
                    seen.add(id(part))
                    waiting.append(part)
        return found

    def has_own_equality(self, kind: type) -> bool:
        """A class of the tests is left alone, since it may count its comparisons."""
        method = kind.__eq__
        if isinstance(method, WrapperDescriptorType) or self.probes[kind] >= MOST_PROBES_OF_A_CLASS:
            return False
        return getattr(getattr(method, "__code__", None), "co_filename", "") not in self.test_paths
