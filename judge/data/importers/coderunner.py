"""Runs a student's answer as Moodle's CodeRunner does, and prints the output of one test.

    python3 -IS .coderunner/run.py NUMBER

Beside it, plan.json holds the programs of some tests, with gaps for the answer, and no expected output.
"""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import warnings
from typing import Any, Optional

HERE = os.path.dirname(__file__)
MOST_OUTPUT = 2_000_000
NOT_CODE_IN_JAVA = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^\\"])*"' + r"|'(?:\\.|[^\\'])'", re.S)


class Failed(Exception):
    """The answer earns nothing in this test."""


class Crashed(Failed):
    """The program wrote to stderr, or a signal ended it."""


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def find_answer(plan: dict[str, Any]) -> str:
    found = [os.path.join(folder, name) for folder, _, names in os.walk(".") for name in names
             if os.path.splitext(name)[1].lower() in plan["ways"] and not folder.startswith("./.")]
    named = [path for path in found if os.path.basename(path).lower().startswith("answer.")]
    if len(named or found) != 1:
        raise Failed("Hand in one file, named " + " or ".join("answer" + ending for ending in plan["ways"]))
    return (named or found)[0]


def filled(pieces: list[Any], answer: str) -> str:
    """A piece is a text, or the replacements that turn the answer into what stands there."""
    def changed(text: str, steps: list[dict[str, str]]) -> str:
        for step in filter(None, steps):
            keys = "|".join(map(re.escape, sorted(step, key=len, reverse=True)))
            text = re.sub(keys, lambda found: step[found[0]], text)
        return text
    return "".join(piece if isinstance(piece, str) else changed(answer, piece) for piece in pieces)


def public_class(source: str) -> str:
    depth, outside = 0, ""
    for part in re.split(r"([{}])", NOT_CODE_IN_JAVA.sub(" ", source)):
        depth += (part == "{") - (part == "}")
        outside += part if depth == 0 else " "
    found = re.search(r"\bpublic\s+(?:\w+\s+){0,4}class\s+(\w{1,200})", outside, re.A)
    if not found:
        raise Failed("The program needs a public class.")
    return found[1]


class Sandbox:
    """Builds each program once, and runs it in a new folder each time."""

    def __init__(self, plan: dict[str, Any], way: dict[str, Any]) -> None:
        self.plan, self.way = plan, way
        self.built: dict[str, str] = {}
        self.runs = 0
        self.root = f"coderunner-{os.urandom(8).hex()}"

    def words(self, words: list[str], source: str) -> list[str]:
        name = public_class(source) if "{class}" in self.way["source"] else ""
        return [word.replace("{source}", self.way["source"]).replace("{class}", name) for word in words]

    def build(self, source: str) -> str:
        folder = f"{self.root}/build-{len(self.built)}"
        os.makedirs(folder)
        for name in self.plan["support"]:
            shutil.copyfile(f"{HERE}/support/{name}", f"{folder}/{name}")
        [name] = self.words(["{source}"], source)
        with open(f"{folder}/{name}", "wb") as file:
            file.write(bytes_of(source))
        if self.way["language"] == "python3":
            with warnings.catch_warnings():
                warnings.simplefilter("error", SyntaxWarning)
                try:
                    compile(bytes_of(source), name, "exec", dont_inherit=True)
                except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                    raise Failed(f"The program does not compile: {error}")
        if self.way["build"]:
            done = subprocess.run(self.words(self.way["build"], source), cwd=folder, stdin=subprocess.DEVNULL,
                                  capture_output=True)
            # Even a warning counts.
            if done.returncode != 0 or done.stderr.strip():
                raise Failed("The program does not compile:\n" + text_of(done.stderr or done.stdout))
        return folder

    def limit(self) -> None:
        def lower(kind: int, soft: int, hard: int) -> None:
            most = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (soft, hard) if most < 0 or most >= hard else (min(soft, most), most))
        lower(resource.RLIMIT_CPU, self.plan["seconds"], self.plan["seconds"] + 1)
        if size := self.way["megabytes"] * 1_024_000:
            lower(resource.RLIMIT_AS, size, size)
        # As in CodeRunner. Each thread reserves this much too.
        lower(resource.RLIMIT_STACK, 8 << 20, 8 << 20)

    def run(self, source: str, stdin: str) -> str:
        if source not in self.built:
            self.built[source] = self.build(source)
        self.runs += 1
        folder = shutil.copytree(self.built[source], f"{self.root}/run-{self.runs}", copy_function=shutil.copy)
        with open(f"{folder}.in", "wb") as file:
            file.write(bytes_of(stdin))
        with open(f"{folder}.in") as given, open(f"{folder}.out", "w+b") as out, open(f"{folder}.err", "w+b") as err:
            try:
                # CodeRunner allows twice the CPU time. Here other work shares the machine.
                code = subprocess.run(self.words(self.way["run"], source), cwd=folder, stdin=given, stdout=out,
                                      stderr=err, preexec_fn=self.limit, timeout=5 * self.plan["seconds"]).returncode
            except subprocess.TimeoutExpired:
                code = -signal.SIGXCPU
            out.seek(0)
            err.seek(0)
            output, errors = text_of(out.read(MOST_OUTPUT)), text_of(err.read(MOST_OUTPUT))
        shutil.rmtree(folder, ignore_errors=True)
        if code == -signal.SIGXCPU:
            raise Crashed(f"{errors}The program is over the time limit of {self.plan['seconds']} s.")
        if code < 0:
            raise Crashed(f"{errors}The program was ended by a signal: {signal.strsignal(-code)}.")
        if errors.strip():
            raise Crashed(errors)
        return output


def output_among_all(sandbox: Sandbox, answer: str, number: int) -> Optional[str]:
    """None if the program with all tests crashes. They then run one at a time."""
    try:
        output = sandbox.run(filled(sandbox.plan["together"], answer), "")
    except Crashed:
        return None
    edges = [0, *(edge for found in re.finditer(sandbox.plan["separator"], output) for edge in found.span()), None]
    numbers = [test["number"] for test in sandbox.plan["tests"]]
    if len(edges) != 2 * len(numbers):
        raise Failed(f"The program printed the output of {len(edges) // 2} tests, and there are {len(numbers)}.")
    place = 2 * numbers.index(number)
    return output[edges[place]:edges[place + 1]]


def output_alone(sandbox: Sandbox, answer: str, number: int) -> str:
    """A crash ends the testing, and a program that does not compile before that costs every test."""
    output = None
    tests = [(test, filled(test["program"], answer)) for test in sandbox.plan["tests"]]
    for place, (test, source) in enumerate(tests):
        if output is not None and all(later in sandbox.built for _, later in tests[place:]):
            break
        stdin = text_of(sys.stdin.buffer.read()) if test["number"] == number else test["stdin"]
        try:
            printed = sandbox.run(source, stdin)
        except Crashed as crash:
            if output is not None:
                break
            raise crash if test["number"] == number else Failed(f"Testing stopped at test {test['number']}:\n{crash}")
        if test["number"] == number:
            output = printed
    assert output is not None
    return output


def as_compared(output: str, grader: str) -> str:
    """The expected output was brought into the same form."""
    if grader == "RegexGrader":
        return output
    output = "\n".join(line.rstrip(" \t\r\v\0") for line in output.split("\n"))
    spelled = {"\t": r"\t", "\r": r"\r"}
    output = re.sub(r"[\0-\t\v-\x1f]", lambda found: spelled.get(found[0], f"\\x{ord(found[0]):02x}"), output)
    if grader == "NearEqualityGrader":
        output = re.sub(" +", " ", re.sub("\n+", "\n", output).lstrip("\n"))
    return output


def main() -> None:
    with open(f"{HERE}/plan.json", "rb") as file:
        plan = json.load(file)
    number = int(sys.argv[1])
    path = find_answer(plan)
    with open(path, "rb") as file:
        answer = re.sub(r"\r\n?", "\n", text_of(file.read())).removeprefix("\ufeff")
    if answer.strip() in ("", plan["starter"].strip()):
        raise Failed("The answer is empty, or is still the starter file.")
    sandbox = Sandbox(plan, plan["ways"][os.path.splitext(path)[1].lower()])
    output = output_among_all(sandbox, answer, number) if "together" in plan else None
    if output is None:
        output = output_alone(sandbox, answer, number)
    sys.stdout.buffer.write(bytes_of(as_compared(output, plan["grader"])))


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.stderr.buffer.write(bytes_of(str(failure).rstrip() + "\n"))
        sys.exit(1)
