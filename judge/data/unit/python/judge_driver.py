"""Runs Python tests. judge/grading/unit_driver.hpp describes the request and the records.

Usage: judge_driver.py FRAMEWORK LIBRARY...
The libraries are imported ahead of the tests. With "--" in their place, nothing is.
The file .judge-files lists the test files, then "--", and then the reference's files that hold doctests.
Without the file .judge-code, the driver only compiles the tests, and prints what that file is to hold.
"""

import gc
import importlib
import os
import sys
import unittest
from typing import Any

from judge_loading import HiddenTests
from judge_notebooks import Notebooks
from judge_records import Recorder
from judge_start import checkpoint, end, import_ahead, is_any_shadowed, reseed, start_again, take, take_fields


def ignore_main_of(tests: HiddenTests) -> None:
    """A test file that is run as a script may end in a bare unittest.main(), which would exit as the file loads."""
    own_main = unittest.main

    def main(*arguments: Any, **options: Any) -> Any:
        caller = sys._getframe(1).f_code
        is_of_script = caller.co_name == "<module>" and caller.co_filename in tests.sources
        return None if is_of_script else own_main(*arguments, **options)

    setattr(unittest, "main", main)


def main() -> None:
    framework, *libraries = sys.argv[1:]
    del sys.argv[1:]
    for_pytest = framework == "pytest"
    runner = importlib.import_module("judge_pytest" if for_pytest else "judge_unittest")
    ahead = import_ahead([] if libraries == ["--"] else runner.modules_needed(framework) + libraries)
    gc.freeze()  # Otherwise each child would copy all that is loaded, just to look for garbage.
    checkpoint()

    if is_any_shadowed(ahead):
        start_again(len(libraries), "--")
    reseed()
    arguments = take_fields(".judge-files")
    parting = arguments.index("--")
    Notebooks()
    tests = HiddenTests(arguments[:parting], for_pytest)
    if not os.path.exists(".judge-code"):
        sys.stdout.buffer.write(tests.compile_all())
        end()
    tests.take_compiled(take(".judge-code"))
    recorder = Recorder(tests)
    ignore_main_of(tests)
    sys.path.insert(0, tests.folder)
    try:
        if framework == "python-doctest":
            runner.run_doctests(recorder, arguments[parting + 1:])
        else:
            runner.run(recorder)
    except Exception as error:
        recorder.write_obstacle("(loading the tests)", recorder.failure_of(error))
    recorder.write_end()
    end()


if __name__ == "__main__":
    main()
