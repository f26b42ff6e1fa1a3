"""Runs unittest's tests, and doctests as tests of unittest."""

import importlib
import os
import sys
import unittest
from types import ModuleType
from typing import Any, Callable, Optional

from judge_records import Case, Failure, Recorder
from judge_state import shares_set_up


class Result(unittest.TestResult):
    def __init__(self, recorder: Recorder, cases: list[Case]) -> None:
        super().__init__()
        self.recorder = recorder
        self.cases = {id(case.item): case for case in cases}
        self.last: Optional[Case] = None
        self.subtests = 0

    def startTest(self, test: Any) -> None:
        self.subtests = 0
        self.recorder.begin(shares_set_up(type(test)))

    def stopTest(self, test: Any) -> None:
        self.last = self.cases[id(test)]
        self.recorder.end(self.last)

    def fail(self, test: Any, failure: Failure) -> None:
        if id(test) in self.cases:
            self.cases[id(test)].fail(failure)
        elif self.last is not None and test.id().startswith("tearDown"):
            self.recorder.write_case(self.last, failure)
        else:
            self.recorder.write_obstacle(test.id(), failure)

    def addError(self, test: Any, err: Any) -> None:
        failure = self.recorder.failure_of(err[1].with_traceback(err[2]), isinstance(err[1], AssertionError))
        _, heading, example = failure.message.partition("Failed example:")
        self.fail(test, failure._replace(message=heading + example) if heading else failure)

    def addFailure(self, test: Any, err: Any) -> None:
        self.addError(test, err)

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        pass

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.fail(test, Failure("fail", "the test was expected to fail"))

    def addSkip(self, test: Any, reason: str) -> None:
        if hasattr(test, "test_case"):
            self.subtests += 1
            self.cases[id(test.test_case)].facts.setdefault("skips", []).append(self.subtests)
        else:
            self.fail(test, Failure("skip", str(reason)))

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        self.subtests += 1
        if err is not None:
            self.addError(test, err)


def modules_needed(framework: str) -> list[str]:
    return ["judge_doctest"] if framework == "python-doctest" else []


def run_what_is_skipped() -> None:
    def skip(reason: Any) -> Any:
        return reason if callable(reason) else lambda test: test

    for module in (unittest, unittest.case):
        setattr(module, "skip", skip)


def tests_in(suite: Any) -> list[unittest.TestCase]:
    return [suite] if isinstance(suite, unittest.TestCase) else [test for part in suite for test in tests_in(part)]


def case_of(recorder: Recorder, file: str, test: Any) -> Case:
    name = plain_name = test.id()
    function = getattr(test, test._testMethodName, None)
    if hasattr(test, "_dt_test"):
        case = Case(test, f"{file}\n{name}", f"{file}\n{name}", name, name, None)
        importlib.import_module("judge_doctest").describe(recorder, case)
        return case
    if name.endswith(f".{type(test).__name__}.{test._testMethodName}"):
        written = [recorder.tests.written_part(part) for part in name.split(".")[-2:]]
        if getattr(getattr(function, "__code__", None), "co_name", "") == test._testMethodName:
            written[1] = test._testMethodName  # It may be inherited from a provided file.
        plain_name = ".".join(name.split(".")[:-2] + written)
    case = Case(test, f"{file}\n{name}", f"{file}\n{plain_name}", name, plain_name, function)
    case.title = (test.shortDescription() or "") if name == plain_name else ""
    return case


def module_at(file: str) -> ModuleType:
    """The root of its package, or else its folder, is on the path."""
    root = os.path.dirname(os.path.abspath(file))
    while os.path.exists(os.path.join(root, "__init__.py")) and root != os.getcwd():
        root = os.path.dirname(root)
    if root not in sys.path:
        sys.path.insert(1, root)
    return importlib.import_module(os.path.splitext(os.path.relpath(file, root))[0].replace("/", "."))


def run_files(recorder: Recorder, files: list[str], load: Callable[[str], Any]) -> None:
    if recorder.runs_skipped:
        run_what_is_skipped()
    if any("doc" in (facts or {}) for _, facts in recorder.wanted.values()):
        importlib.import_module("judge_doctest").take_examples_from_request(recorder)
    sys.path[1:1] = sorted({os.path.dirname(path) for path in recorder.tests.sources})
    wanted = list(dict.fromkeys(selector.partition("\n")[0] for selector in recorder.wanted))
    cases = []
    for file in wanted or files:
        try:
            cases += [case_of(recorder, file, test) for test in tests_in(load(file))]
        except unittest.SkipTest as skip:
            recorder.write_obstacle(file, Failure("skip", str(skip)))
        except Exception as error:
            recorder.write_obstacle(file, recorder.failure_of(error))
    cases = recorder.select(cases)
    unittest.TestSuite(case.item for case in cases).run(Result(recorder, cases))


def run(recorder: Recorder) -> None:
    def load(file: str) -> unittest.TestSuite:
        loader = unittest.TestLoader()
        suite = loader.loadTestsFromModule(module_at(file))
        if loader.errors:  # Such as one in load_tests. The suite has a test that raises it.
            suite.debug()
        return suite

    run_files(recorder, recorder.tests.files, load)


def run_doctests(recorder: Recorder, reference_files: list[str]) -> None:
    doctests = importlib.import_module("judge_doctest")

    def load(file: str) -> Any:
        if file.endswith(".py"):
            return doctests.suite_of_module(module_at(file))
        return doctests.test_of_text(recorder, file)

    run_files(recorder, reference_files + recorder.tests.files, load)
