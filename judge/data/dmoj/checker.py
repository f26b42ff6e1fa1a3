"""DMOJ's checkers as a Kattis output validator.

Called as: checker.py INPUT ANSWER FEEDBACK_DIR NAME [KEY=VALUE ...] < OUTPUT
NAME is a built-in checker, or a file beside this one that holds a problem's own `check`.
"""

import ast
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType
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
    offer_module("dmoj.result", CheckerResult=CheckerResult)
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


def value_of(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize() if text in ("true", "false") else text)
    except (ValueError, SyntaxError):
        return text


def main() -> int:
    input_file, answer_file, feedback, name, *settings = sys.argv[1:]
    args = {key: value_of(text) for key, _, text in (item.partition("=") for item in settings)}
    check = BUILT_IN.get(name) or own_checker(name)
    for unknown in ("submission_source", "submission_language", "execution_time"):
        args[unknown] = Unknown(unknown)
    with open(input_file, "rb") as given, open(answer_file, "rb") as answer:
        try:
            result = check(sys.stdin.buffer.read(), answer.read(), judge_input=given.read(), **args)
        except UnicodeDecodeError:
            result = False
    worth = args["point_value"]
    if not isinstance(result, CheckerResult):
        result = CheckerResult(bool(result), worth if result else 0)
    if result.feedback:
        with open(feedback + "teammessage.txt", "w", encoding="utf-8") as message:
            message.write(result.feedback)
    share = result.points / worth if worth else float(result.passed)
    if share <= 0:
        return 43
    if share != 1:
        with open(feedback + "score_multiplier.txt", "w", encoding="utf-8") as multiplier:
            multiplier.write(f"{share:.9f}")
    return 42


if __name__ == "__main__":
    sys.exit(main())
