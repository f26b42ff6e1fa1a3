"""Runs pytest, with a plugin that selects and records."""

import importlib
import os
import sys
import unittest
from typing import Any, Iterator

import pytest
from judge_records import Case, Failure, Recorder
from judge_state import shares_set_up
from judge_unittest import run_what_is_skipped


def modules_needed(framework: str) -> list[str]:
    """What pytest imports only once it runs."""
    plugins = getattr(importlib.import_module("_pytest.config"), "default_plugins", ())
    return [f"_pytest.{name}" for name in (*plugins, "config.compat", "_argcomplete")] + ["faulthandler", "pdb"]


def reason_of(report: Any) -> str:
    if hasattr(report, "wasxfail"):
        return f"it is marked xfail, and fails {report.wasxfail}"
    return str(report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr).removeprefix("Skipped: ")


def shares_fixture(item: Any) -> bool:
    """pytest wraps the setUpClass of every TestCase in a fixture, even unittest's own empty one."""
    kind = getattr(item, "cls", None)
    if kind is not None and issubclass(kind, unittest.TestCase) and shares_set_up(kind):
        return True
    fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", None)
    return fixtures is None or any(
        fixture.scope != "function" and "unittest_setUpClass" not in name
        for name, overriding in fixtures.items()
        for fixture in overriding
    )


class Plugin:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.cases: dict[int, Case] = {}
        self.running: list[Case] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        # The judge reads the output, so pytest captures nothing. Its capture would also make reading the input fail.
        if {"-s", "--capture=no"}.isdisjoint(config.getini("addopts")):
            sys.stdin = importlib.import_module("_pytest.capture").DontReadFromInput()
        sys.stdout = open(os.devnull, "w")  # pytest takes it now, for its own report.

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        sys.stdout = self.recorder.stdout

    def case_of(self, item: Any) -> Case:
        whole = f"{item.parent.nodeid}::{item.name}"  # A conftest.py may have put a title in the item's own id.
        file, *parts = whole.removesuffix(item.name).split("::")
        function = getattr(item, "function", None)
        name = getattr(item, "originalname", item.name)
        if function is not None and getattr(getattr(function, "__code__", None), "co_name", "") != name:
            name = self.recorder.tests.written_part(name)
        plain = "::".join([file, *(self.recorder.tests.written_part(part) for part in parts[:-1]), name])
        case = Case(item, whole, plain, whole, plain, function)
        if name == getattr(item, "originalname", ""):
            case.title = (getattr(function, "__doc__", None) or "").strip().partition("\n")[0]
        return case

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Iterator[None]:
        """Cases are counted before any plugin sorts or drops them."""
        cases = self.recorder.select([self.case_of(item) for item in items])
        self.cases = {id(case.item): case for case in cases}
        yield
        items[:] = [item for item in items if id(item) in self.cases]
        kept = set(map(id, items))
        for case in cases:
            if id(case.item) in kept:
                continue
            if self.recorder.runs_skipped:
                items.append(case.item)
            else:
                self.recorder.write_case(case, Failure("skip", "it is deselected"))
        for node in [node for item in items for node in item.listchain()] if self.recorder.runs_skipped else []:
            node.own_markers = [mark for mark in node.own_markers if mark.name not in ("skip", "skipif")]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        self.running = [self.cases[id(item)]]
        self.recorder.begin(shares_fixture(item))
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        report = (yield).get_result()
        case = self.cases[id(item)]
        failure = None
        if report.failed and call.excinfo:
            error = call.excinfo.value
            failure = self.recorder.failure_of(error, isinstance(error, (AssertionError, pytest.fail.Exception)))
        elif report.skipped and not self.is_expected_to_fail(item, call):
            failure = Failure("skip", reason_of(report))
        if call.when == "teardown":
            # A fixture of a wider scope ends with the last test, which in a run of all would be another.
            self.recorder.end(case)
            if failure is not None:
                self.recorder.write_case(case, failure)
        elif failure is not None:
            case.fail(failure)

    def is_expected_to_fail(self, item: Any, call: Any) -> bool:
        """Under a mark that is not strict, a test may fail. That earns nothing."""
        if call.when != "call" or not call.excinfo:
            return False
        if getattr(getattr(item, "function", None), "__unittest_expecting_failure__", False):
            return not isinstance(call.excinfo.value, pytest.skip.Exception)
        if isinstance(call.excinfo.value, (pytest.skip.Exception, pytest.xfail.Exception)):
            return False
        return any(mark.kwargs.get("strict", item.config.getini("xfail_strict")) for mark in item.iter_markers("xfail"))

    def pytest_runtest_logreport(self, report: Any) -> None:
        """A strict xfail that passes, or a subtest, fails with no exception of the test's."""
        for case in self.running if report.failed else []:
            case.fail(Failure("fail", str(report.longrepr)))

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.recorder.write_obstacle(report.nodeid, Failure("skip", reason_of(report)))

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            if isinstance(error, pytest.Collector.CollectError):
                error = error.__cause__ or error
            self.recorder.write_obstacle(node.nodeid, self.recorder.failure_of(error))


def run(recorder: Recorder) -> None:
    if recorder.runs_skipped:
        run_what_is_skipped()
    wanted = list(dict.fromkeys(selector.partition("::")[0] for selector in recorder.wanted))
    files = wanted or [file for file in recorder.tests.files if os.path.basename(file) != "conftest.py"]
    options = "-q -s --tb=no --assert=plain --maxfail=0 --continue-on-collection-errors --rootdir=."
    status = pytest.main([*options.split(), *(f"./{file}" for file in files)], [Plugin(recorder)])
    if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        raise recorder.tests.last_error or RuntimeError("pytest could not run the tests")
