"""Notices whether each of several tests in one process starts from the state that it would have alone.

If each does, the judge need not run them alone as well.
"""

import builtins
import collections
import gc
import os
import resource
import sys
import time
import types
import unittest
from typing import Any, Optional

VALUES = frozenset([int, float, complex, bool, str, bytes, range, type(None)])
# The collector sees all that these built-in classes hold.
OPEN: set[type] = {object, list, tuple, set, frozenset, dict, collections.deque, collections.defaultdict, property}
OPEN |= {staticmethod, classmethod, types.MethodType, types.CellType, types.MappingProxyType, types.SimpleNamespace}
OPEN |= {types.GenericAlias, *VALUES}
UNCHANGING = frozenset(
    "builtin_function_or_method getset_descriptor member_descriptor method_descriptor wrapper_descriptor _tuplegetter "
    "ellipsis UnionType Pattern date datetime time timedelta timezone Decimal".split()
)
# What Python, unittest and the driver note on a module or a class.
NOTES = ("@", "__builtins__", "__loader__", "__spec__", "__slotnames__", "_abc_impl", "_classSetupF", "tearDown_exc")
MOST_VISITS = 200_000
MOST_GROWTH_KIB = 16 * 1024


class Unknown(Exception):
    """The state cannot be seen, or is too large to look at."""


def is_module(value: Any) -> bool:
    """`isinstance` would ask the value, which may run the program's code."""
    return issubclass(type(value), types.ModuleType)


def is_built_in(kind: type) -> bool:
    is_on_heap = kind.__flags__ & 1 << 9
    return not is_on_heap or isinstance(vars(kind).get("__new__"), types.BuiltinFunctionType)


def shares_set_up(kind: type) -> bool:
    """Whether unittest sets something up once for all tests of this class."""
    module = sys.modules.get(kind.__module__)
    owners = [base for base in kind.__mro__ if {"setUpClass", "tearDownClass"} & vars(base).keys()]
    return owners != [unittest.TestCase] or hasattr(module, "setUpModule") or hasattr(module, "tearDownModule")


def files_in(folder: str) -> list[Any]:
    with os.scandir(folder) as entries:
        found = [(entry, entry.stat(follow_symlinks=False)) for entry in entries]
    return [
        (entry.name, files_in(entry.path) if entry.is_dir(follow_symlinks=False) else status.st_ctime_ns, status[:7])
        for entry, status in found
    ]


def state_of_process() -> list[Any]:
    state = [os.getcwd(), dict(getattr(os.environ, "_data")), list(sys.path), sys.getrecursionlimit(), gc.isenabled()]
    state += [len(sys._current_frames()), os.listdir("/tmp"), getattr(sys.stdout, "closed", None)]
    state += map(id, (sys.stdin, sys.stdout, sys.stderr, *vars(builtins).values()))
    if "random" in sys.modules:
        state.append(sys.modules["random"].getstate())
    if "decimal" in sys.modules:
        state += [getattr(sys.modules["decimal"].getcontext(), name) for name in ("prec", "rounding")]
    if "numpy.random" in sys.modules:
        _, key, *rest = sys.modules["numpy.random"].get_state()
        state += [key.tobytes(), rest]
    return state


class StateWatch:
    """Compares the process, the working folder, and all that the folder's modules can reach.

    In a library's module or class, it sees only what each name stands for.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.libraries = len(sys.modules)
        self.is_clean = True
        self.first: Optional[list[Any]] = None
        self.first_kib = 0
        self.visits = 0
        self.began = 0.0
        self.seconds: list[float] = []

    def begin(self, shares_fixture: bool) -> None:
        self.is_clean = self.is_clean and not shares_fixture
        self.compare()
        self.began = time.process_time()

    def end(self) -> None:
        self.seconds.append(time.process_time() - self.began)

    def summary(self) -> str:
        """Each test's milliseconds of CPU time, if all began from the same state and none used much memory."""
        is_small = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < self.first_kib + MOST_GROWTH_KIB
        return " ".join(f"{seconds * 1000:.3f}" for seconds in self.seconds) if self.is_clean and is_small else ""

    def compare(self) -> None:
        if not self.is_clean:
            return
        try:
            now = [state_of_process(), files_in(self.folder), self.state_of_modules()]
        except Exception:  # Unknown, or whatever the program has done to the process.
            self.is_clean, self.first = False, None
            return
        if self.first is None:
            self.first, self.first_kib = now, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.is_clean = now == self.first

    def state_of_modules(self) -> list[Any]:
        """It holds only values and numbers, so that it keeps nothing alive and runs no code of the program's."""
        own = {
            name: module
            for name, module in list(sys.modules.items())[self.libraries:]
            if is_module(module) and str(vars(module).get("__file__")).startswith(self.folder)
        }
        state: list[Any] = []
        seen: set[int] = set()
        waiting: list[Any] = list(own.values())
        for value in waiting:
            if type(value) in VALUES:
                state.append(value)
                continue
            state.append(id(value))
            if id(value) not in seen:
                seen.add(id(value))
                waiting += self.parts_of(value, own)
                state.append(len(waiting))
                if self.visits + len(waiting) > MOST_VISITS:
                    raise Unknown
        self.visits += len(waiting)
        return state

    def parts_of(self, value: Any, own: dict[str, Any]) -> list[Any]:
        kind = type(value)
        if issubclass(kind, types.FunctionType):
            parts = [value.__defaults__, value.__kwdefaults__, value.__closure__, *value.__dict__.values()]
            return [part for part in parts if part is not None]
        if issubclass(kind, (type, types.ModuleType)):
            names = vars(value)
            if names.get("__module__" if issubclass(kind, type) else "__name__") not in own:
                # A library may be patched, and gains a name for each of its modules that is imported.
                kept = [part for name, part in names.items() if not is_module(part) and name[:5] != "last_"]
                return [hash(tuple(map(id, kept)))]
            return [part for name, part in names.items() if not name.startswith(NOTES)]
        if all(base in OPEN or not is_built_in(base) for base in kind.__mro__):
            return gc.get_referents(value) + (list(dict.keys(value)) if issubclass(kind, dict) else [])
        if kind.__name__ in UNCHANGING and is_built_in(kind):
            return []
        raise Unknown
