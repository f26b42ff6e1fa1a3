"""Runs unittest or pytest tests. judge/grading/unit_tests.cpp describes the request and the records.

Usage: judge_driver.py FRAMEWORK TEST_FILE...
"""

import ast
import importlib
import importlib.util
import os
import sys
import traceback
import unittest
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType, TracebackType
from typing import Any, Optional


class HiddenTests:
    """Empties the test files before any code of the student's runs, and imports them from memory."""

    def __init__(self, files: list[str], for_pytest: bool) -> None:
        self.codes: dict[str, CodeType] = {}
        for path in [os.path.abspath(name) for name in files]:
            if os.path.basename(path) == "__init__.py":
                continue
            with open(path, "r+b") as file:
                source = file.read()
                file.truncate(0)
            tree = ast.parse(source, path)
            if for_pytest:
                importlib.import_module("_pytest.assertion.rewrite").rewrite_asserts(tree, source, path)
            self.codes[path] = compile(tree, path, "exec", dont_inherit=True)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Optional[ModuleSpec]:
        for folder in path or sys.path:
            file = os.path.abspath(os.path.join(folder, name.rpartition(".")[2] + ".py"))
            if file in self.codes:
                loader: Any = self
                return importlib.util.spec_from_file_location(
                    name, file, loader=loader, submodule_search_locations=None
                )
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.codes[str(module.__file__)], vars(module))


def assertions() -> list[object]:
    members = vars(unittest.TestCase).items()
    return [value for name, value in members if name.startswith(("assert", "fail", "run", "_call", "_base"))]


class Recorder:
    def __init__(self, files: list[str]) -> None:
        self.mark, self.passed, self.name, self.selector = os.read(0, 1 << 16).decode().split("\0")[:4]
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.channel = open(os.dup(1), "wb")
        self.folder = os.getcwd() + "/"
        self.files = [self.folder + file for file in files]
        self.assertions = assertions()

    def write(self, status: str, name: str, selector: str, file: str, line: int, message: str = "") -> None:
        if status == self.passed and assertions() != self.assertions:
            status, message = "fail", "the program changed the assertions of unittest"
        file = file.replace(self.folder, "")
        fields = [self.mark, status, name, selector, file, str(line), message[:10000]]
        text = "".join(field.replace("\0", "\\0") + "\0" for field in fields)
        self.channel.write(text.encode(errors="backslashreplace"))
        self.channel.flush()

    def write_error(
        self, name: str, selector: str, error: BaseException, trace: Optional[TracebackType], failed: bool
    ) -> None:
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(trace)]
        tests = [frame for frame in frames if frame[0] in self.files]
        own = [frame for frame in frames if frame[0].startswith(self.folder) and frame not in tests]
        message = str(error).strip()
        if not failed:
            where = f" ({own[-1][0]}, line {own[-1][1]})" if own else ""
            message = f"{type(error).__name__}: {message}{where}".replace(self.folder, "")
        file, line = tests[0] if tests else ("", 0)
        self.write("fail" if failed else "error", name, selector, file, line, message)


def cases_in(suite: Any) -> list[unittest.TestCase]:
    return [suite] if isinstance(suite, unittest.TestCase) else [c for part in suite for c in cases_in(part)]


def run_unittest(recorder: Recorder, files: list[str]) -> None:
    class Result(unittest.TestResult):
        def say(self, test: Any, status: str, message: str = "") -> None:
            code = getattr(getattr(test, test.id().rpartition(".")[2], None), "__code__", None)
            place = (code.co_filename, code.co_firstlineno) if code else ("", 0)
            recorder.write(status, test.id(), f"{file}\n{test.id()}", *place, message)

        def addSuccess(self, test: Any) -> None:
            self.say(test, recorder.passed)

        def addExpectedFailure(self, test: Any, err: Any) -> None:
            self.say(test, recorder.passed)

        def addUnexpectedSuccess(self, test: Any) -> None:
            self.say(test, "fail", "the test was expected to fail")

        def addSkip(self, test: Any, reason: str) -> None:
            self.say(getattr(test, "test_case", test), "skip")

        def addError(self, test: Any, err: Any) -> None:
            name = recorder.name or test.id()
            recorder.write_error(name, f"{file}\n{name}", err[1], err[2], isinstance(err[1], AssertionError))

        def addFailure(self, test: Any, err: Any) -> None:
            self.addError(test, err)

        def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
            if err is not None:
                self.addError(test, err)

    wanted_file, _, wanted = recorder.selector.partition("\n")
    sys.path[:0] = [recorder.folder] + [os.path.dirname(file) for file in recorder.files]
    for file in [wanted_file] if wanted else files:
        if os.path.basename(file) == "__init__.py":
            continue
        is_in_package = os.path.join(os.path.dirname(file), "__init__.py") in files
        path = file if is_in_package else os.path.basename(file)
        module = importlib.import_module(path[:-3].replace("/", "."))
        cases = cases_in(unittest.TestLoader().loadTestsFromModule(module))
        unittest.TestSuite(case for case in cases if wanted in ("", case.id())).run(Result())


def run_pytest(recorder: Recorder, files: list[str]) -> None:
    pytest: Any = importlib.import_module("pytest")

    class Plugin:
        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            items[:] = [item for item in items if recorder.selector in ("", item.nodeid)]

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
            report = (yield).get_result()
            place = (str(item.fspath), (item.location[1] or 0) + 1)
            if report.failed and call.excinfo:
                error = call.excinfo.value
                failed = isinstance(error, (AssertionError, pytest.fail.Exception))
                recorder.write_error(item.nodeid, item.nodeid, error, call.excinfo.tb, failed)
            elif report.failed:
                recorder.write("fail", item.nodeid, item.nodeid, *place, str(report.longrepr))
            elif report.skipped:
                recorder.write("skip", item.nodeid, item.nodeid, *place)
            elif call.when == "call":
                recorder.write(recorder.passed, item.nodeid, item.nodeid, *place)

        def pytest_exception_interact(self, node: Any, call: Any) -> None:
            if call.when == "collect":
                error = call.excinfo.value
                if isinstance(error, pytest.Collector.CollectError):
                    error = error.__cause__ or error
                name = recorder.name or node.nodeid
                recorder.write_error(name, node.nodeid, error, error.__traceback__, False)

    sys.path.insert(0, recorder.folder)
    tests = [file for file in files if os.path.basename(file) not in ("__init__.py", "conftest.py")]
    if recorder.selector:
        tests = [recorder.selector.partition("::")[0]]
    options = ["-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "--rootdir=."]
    pytest.main(options + tests, [Plugin()])


def main() -> None:
    for_pytest = sys.argv[1] == "pytest"
    files = sys.argv[2:]
    del sys.argv[1:]
    recorder = Recorder(files)
    HiddenTests(files, for_pytest)
    try:
        (run_pytest if for_pytest else run_unittest)(recorder, files)
    except Exception as error:
        recorder.write_error(recorder.name or "(loading the tests)", "", error, error.__traceback__, False)
    recorder.write("end", "", "", "", 0)


main()
