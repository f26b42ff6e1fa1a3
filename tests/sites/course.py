"""A teacher's folder with one problem, and the judge that the environment's JUDGE names."""
import calendar
import csv
import os
import subprocess

from stand_in import TOKEN

DAY = 24 * 60 * 60
DUE = calendar.timegm((2026, 3, 1, 23, 59, 0))

# Programs for the problem `twice`, by their scores.
RIGHT = "print(2 * int(input()))\n"
HALF = "print(int(input()) ** 2)\n"
WRONG = "print(-1)\n"

LATE = "due: 2026-03-01 23:59\nlate: {per_day: 10%}\n"


class Course:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {**os.environ, "JUDGE_SITE_TOKEN": TOKEN, "XDG_CONFIG_HOME": str(folder / "config"),
                            "XDG_CACHE_HOME": os.environ.get("JUDGE_TEST_CACHE", str(folder / "cache"))}
        self.environment.pop("GITHUB_ACTIONS", None)
        for name, text in {"1.in": "2", "1.ans": "4", "2.in": "3", "2.ans": "6"}.items():
            self.write(f"problems/twice/{name}", text + "\n")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def assign(self, site, rules=LATE, name="lab1"):
        self.write(f"{name}.yaml", f"problems: {{twice: 10}}\ntime_zone: UTC\nsite: {site.address}\n{rules}")

    def judge(self, *arguments, expect=0, typed=""):
        """Returns all that it printed, in which the token must not be. `expect` is an exit code, a range of them,
        or None for an error."""
        done = subprocess.run([os.environ["JUDGE"], *arguments], cwd=self.folder, env=self.environment, input=typed,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
        codes = (2, 3) if expect is None else expect if isinstance(expect, range) else (expect,)
        assert done.returncode in codes, done.stdout
        assert TOKEN not in done.stdout
        return done.stdout

    def pull(self, *flags, name="lab1", **how):
        """With a short timeout, the waits between tries are short too."""
        return self.judge("pull", "--assignment", f"{name}.yaml", "--data", "data", "--timeout", "10", *flags, **how)

    def push(self, *flags, name="lab1", **how):
        return self.judge("push", "--assignment", f"{name}.yaml", "--data", "data", "--timeout", "10", "--yes", *flags,
                          **how)

    def totals(self, name="lab1", **how):
        """By student, the total that `judge grade` gives for the data folder."""
        self.judge("grade", "data", "--assignment", f"{name}.yaml", **how)
        with open(self.folder / "results" / name / "grades.csv", encoding="utf-8-sig") as sheet:
            return {row["student"]: float(row["total"]) if row["total"] else None for row in csv.DictReader(sheet)}
