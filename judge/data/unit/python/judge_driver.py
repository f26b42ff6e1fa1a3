"""Runs Python tests. judge/grading/unit_driver.hpp describes the request and the records.

Usage: judge_driver.py FRAMEWORK TEST_FILE... -- REFERENCE_FILE...
"""

import importlib
import sys

from judge_loading import HiddenTests
from judge_records import Recorder


def main() -> None:
    framework, *arguments = sys.argv[1:]
    del sys.argv[1:]
    parting = arguments.index("--")
    for_pytest = framework == "pytest"
    runner = importlib.import_module("judge_pytest" if for_pytest else "judge_unittest")
    tests = HiddenTests(arguments[:parting], for_pytest)
    recorder = Recorder(tests)
    sys.path.insert(0, tests.folder)
    try:
        if framework == "python-doctest":
            runner.run_doctests(recorder, arguments[parting + 1:])
        else:
            runner.run(recorder)
    except Exception as error:
        recorder.write_obstacle("(loading the tests)", recorder.failure_of(error))
    recorder.write(["end"] + [""] * 10)


if __name__ == "__main__":
    main()
