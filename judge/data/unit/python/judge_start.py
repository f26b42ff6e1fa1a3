"""The start and the end of the driver's process.

The judge may stop the process at a checkpoint, and fork it there for each run. Otherwise it just carries on, so
every run takes the same steps.
"""

import atexit
import contextlib
import importlib
import os
import sys
import threading
from typing import NoReturn


def checkpoint() -> None:
    os.path.exists("/judge-checkpoint")


def take(name: str) -> bytes:
    """A file of the judge's, which no student's code must find."""
    with open(name, "rb") as file:
        os.remove(name)
        return file.read()


def take_fields(name: str) -> list[str]:
    return take(name).decode().split("\0")[:-1]


def import_ahead(names: list[str]) -> set[str]:
    """Imports the libraries that the tests begin with, and returns all that this loaded."""
    before = set(sys.modules)
    for name in names:
        with contextlib.suppress(Exception):  # The tests will meet it again, if it is a module at all.
            importlib.import_module(name)
    return set(sys.modules) - before


def forget_shadowed(ahead: set[str]) -> None:
    """A file in the working folder comes before a library of its name."""
    own = {name.removesuffix(".py") for _, _, files in os.walk(".") for name in files if name.endswith(".py")}
    own |= {os.path.basename(folder) for folder, _, files in os.walk(".") if "__init__.py" in files}
    for name in ahead:
        if name.partition(".")[0] in own:
            del sys.modules[name]


def reseed() -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed()


def end() -> NoReturn:
    """As Python ends, but without freeing each object of each library, which takes longer than most tests."""
    getattr(threading, "_shutdown")()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        with contextlib.suppress(Exception):  # The program may have closed or replaced it.
            getattr(stream, "flush")()
    os._exit(0)
