"""DMOJ's checkers as a Kattis output validator.

Called as: checker.py INPUT ANSWER FEEDBACK_DIR NAME [KEY=VALUE ...] < OUTPUT
NAME is a built-in checker, or a file beside this one that holds a problem's own `check`.
Each VALUE is a Python literal.

This judge may leave run.txt and source.txt in FEEDBACK_DIR, which tell of the submission. The exit
code is then DMOJ's `passed`, and share.txt gets the share of the points, whether it passed or not.
"""

import ast
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn


class CheckerResult:
    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: str | None = None,
        extended_feedback: str | None = None,
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


class Unknown:
    """What DMOJ tells a checker and this judge does not. Using it is a judge error."""

    def __init__(self, name: str) -> None:
        self.name = name

    def refuse(self, *_: object) -> NoReturn:
        raise SystemExit(f"a checker that reads {self.name} is not supported")

    __getattr__ = __bool__ = __len__ = __iter__ = __str__ = __float__ = refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = refuse


class Facts(SimpleNamespace):
    """Stands for an object of DMOJ, of which only these attributes are known."""

    def __getattr__(self, name: str) -> NoReturn:
        Unknown(name).refuse()


class Result(Facts):
    AC, WA, RTE, TLE, MLE, IR, SC, OLE, IE = 0, 1, 2, 4, 8, 16, 32, 64, 1 << 30


class InternalError(Exception):
    pass


def lines_of(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if line]


def standard(output: bytes, answer: bytes, **_: Any) -> bool:
    def words_by_line(text: bytes) -> list[list[bytes]]:
        return [words for words in map(bytes.split, text.splitlines()) if words]

    return output == answer or words_by_line(output) == words_by_line(answer)


def easy(output: bytes, answer: bytes, **_: Any) -> bool:
    def letters(text: bytes) -> list[int]:
        return sorted(b"".join(text.lower().split()))

    return letters(output) == letters(answer)


def floats(
    output: bytes, answer: bytes, precision: int = 6, error_mode: str = "default", **_: Any
) -> bool:
    tolerance = 10.0 ** -int(precision)
    scale_of: Callable[[float], float] = {
        "default": lambda size: max(size, 1.0),
        "absolute": lambda size: 1.0,
        "relative": lambda size: size,
    }[error_mode]

    def agree(got: bytes, expected: bytes) -> bool:
        try:
            wanted = float(expected)
        except ValueError:
            return got == expected
        try:
            error = abs(float(got) - wanted)
        except ValueError:
            return False
        return error != float("inf") and error <= tolerance * scale_of(abs(wanted))

    got_rows, rows = ([line.split() for line in lines_of(text)] for text in (output, answer))
    return list(map(len, got_rows)) == list(map(len, rows)) and all(
        all(map(agree, got, row)) for got, row in zip(got_rows, rows, strict=True)
    )


def floatsabs(output: bytes, answer: bytes, **args: Any) -> bool:
    return floats(output, answer, error_mode="absolute", **args)


def floatsrel(output: bytes, answer: bytes, **args: Any) -> bool:
    return floats(output, answer, error_mode="relative", **args)


def identical(output: bytes, answer: bytes, **_: Any) -> bool:
    return output == answer


def rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: Any) -> bool:
    def rows(text: bytes) -> list[bytes]:
        lines = lines_of(text) if filter_new_line else re.split(b"\r|\n", text)
        return [line.rstrip() for line in lines]

    return rows(output) == rows(answer)


def in_any_order(output: bytes, answer: bytes, split_on: str = "lines", **_: Any) -> bool:
    split: Any = {"lines": lines_of, "whitespace": bytes.split}[split_on]
    got, expected = (sorted(part.split() for part in split(text)) for text in (output, answer))
    return got == expected


def unordered(output: bytes, answer: bytes, **_: Any) -> bool:
    return in_any_order(output, answer, "whitespace")


def linecount(output: bytes, answer: bytes, point_value: float = 1, **_: Any) -> CheckerResult:
    got, expected = lines_of(output), lines_of(answer)
    if len(got) > len(expected):
        return CheckerResult(False, 0)
    right = sum(line.strip() == expected[at].strip() for at, line in enumerate(got))
    share = right / len(expected) if expected else 1
    return CheckerResult(share == 1, point_value * share, f"{right} of {len(expected)} lines")


setattr(linecount, "run_on_error", True)


def linematches(
    output: bytes,
    answer: bytes,
    point_value: float = 1,
    point_distribution: tuple[float, ...] = (1,),
    filler_lines_required: bool = True,
    **_: Any,
) -> CheckerResult:
    got = lines_of(output)
    weighted = list(zip(lines_of(answer), point_distribution, strict=True))
    if filler_lines_required and len(got) != len(weighted):
        return CheckerResult(False, 0)
    earned = sum(weight for at, (line, weight) in enumerate(weighted) if got[at:at + 1] == [line])
    return CheckerResult(earned > 0, point_value * earned / sum(point_distribution))


BUILT_IN: dict[str, Callable[..., Any]] = {
    "standard": standard,
    "easy": easy,
    "floats": floats,
    "floatsabs": floatsabs,
    "floatsrel": floatsrel,
    "identical": identical,
    "linecount": linecount,
    "linematches": linematches,
    "rstripped": rstripped,
    "sorted": in_any_order,
    "unordered": unordered,
}


def offer_module(name: str, **contents: Any) -> None:
    module = sys.modules[name] = ModuleType(name)
    module.__dict__.update(contents, __path__=[])
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def own_checker(name: str) -> Any:
    """Loads a problem's module, with the parts of DMOJ that checkers import."""
    for package in ("dmoj", "dmoj.utils", "dmoj.checkers"):
        offer_module(package)
    offer_module("dmoj.result", CheckerResult=CheckerResult, Result=Result)
    offer_module("dmoj.error", InternalError=InternalError)
    offer_module("dmoj.checkers._checker", standard=standard)
    offer_module(
        "dmoj.utils.unicode",
        utf8text=lambda text, errors="strict": (
            text.decode(errors=errors) if isinstance(text, bytes) else text
        ),
        utf8bytes=lambda text: text.encode() if isinstance(text, str) else text,
    )
    for built_in, check in BUILT_IN.items():
        offer_module("dmoj.checkers." + built_in, check=check)
    scope: dict[str, Any] = {"__name__": "checker"}
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as source:
        exec(compile(source.read(), name.removesuffix(".module"), "exec"), scope)
    return scope["check"]


def executor_of(code: str, standard: str) -> str:
    """DMOJ's name for a language."""
    year = standard[-2:]
    if code == "cpp":
        return "CPP" + {"98": "03", "2a": "20", "2b": "23"}.get(year, year)
    if code == "c":
        return {"11": "C11", "23": "C23", "2x": "C23"}.get(year, "C")
    others = {"python3": "PY3", "python2": "PY2", "javascript": "NODEJS", "csharp": "MONOCS",
              "haskell": "HASK", "pascal": "PAS"}
    return others.get(code, code.upper())


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(path: str, text: str) -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)


def add_run(args: dict[str, Any], output: bytes, feedback: str) -> None:
    status, code, standard, cpu_ms, wall_ms, kib = read(feedback + "run.txt").decode().splitlines()
    args.update(
        submission_source=read(feedback + "source.txt"),
        submission_language=executor_of(code, standard),
        execution_time=float(cpu_ms) / 1000,
        result=Result(
            case=args["case"],
            result_flag=getattr(Result, status),
            execution_time=float(cpu_ms) / 1000,
            wall_clock_time=float(wall_ms) / 1000,
            max_memory=int(kib),
            proc_output=output,
            total_points=args["point_value"],
            points=0,
            feedback="",
            extended_feedback="",
        ),
    )


def arguments_of(settings: list[str], given: bytes, answer: bytes) -> dict[str, Any]:
    args: dict[str, Any] = {
        name: Unknown(name)
        for name in ("submission_source", "submission_language", "execution_time", "result",
                     "case_position", "batch", "binary_data", "problem_id")
    }
    for key, _, text in (item.partition("=") for item in settings):
        try:
            args[key] = ast.literal_eval(text)
        except (ValueError, SyntaxError):
            args[key] = text
    args["judge_input"] = given
    args["case"] = Facts(
        position=args["case_position"],
        batch=args["batch"],
        points=args["point_value"],
        has_binary_data=args["binary_data"],
        problem=Facts(id=args["problem_id"]),
        input_data=lambda: given,
        output_data=lambda: answer,
    )
    return args


def main() -> int:
    input_file, answer_file, feedback, name, *settings = sys.argv[1:]
    output, answer = sys.stdin.buffer.read(), read(answer_file)
    args = arguments_of(settings, read(input_file), answer)
    sees_run = os.path.exists(feedback + "run.txt")
    if sees_run:
        add_run(args, output, feedback)
    check = BUILT_IN.get(name) or own_checker(name)
    has_failed = sees_run and args["result"].result_flag
    is_asked = not has_failed or getattr(check, "run_on_error", False)
    try:
        result = is_asked and check(output, answer, **args)
    except UnicodeDecodeError:
        result = False
    worth = args["point_value"]
    if not isinstance(result, CheckerResult):
        result = CheckerResult(bool(result), worth if result else 0)
    if result.feedback:
        write(feedback + "teammessage.txt", result.feedback)
    share = max(0, result.points / worth) if worth else float(result.passed)
    if sees_run:
        write(feedback + "share.txt", f"{share:.9f}")
    if not (result.passed if sees_run else share > 0):
        return 43
    if share != 1:
        write(feedback + "score_multiplier.txt", f"{share:.9f}")
    return 42


if __name__ == "__main__":
    sys.exit(main())
