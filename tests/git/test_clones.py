"""`judge grade` and `judge pull` on a folder of clones."""
import shutil

import pytest

from course import DAY, DUE, HALF, RIGHT, WRONG
from repositories import HOUR, RULES


def student(course, name, *history):
    repository = course.repository(name)
    return repository, [repository.commit(files, at) for files, at in history]


def test_the_commits_that_count(course):
    early = DUE - HOUR
    _, too_late = student(course, "19-days-late", (WRONG, early - 1), (HALF, early), (RIGHT, DUE + 19 * DAY))
    _, one_day = student(course, "one-day", (HALF, early), (RIGHT, DUE + HOUR), (WRONG, DUE + DAY + HOUR))
    student(course, "in-grace", (WRONG, early), (RIGHT, DUE + 15 * 60), (HALF, DUE + 15 * 60 + 1))
    _, readme = student(course, "late-readme", (RIGHT, early), ({"README.md": "Done"}, DUE + HOUR))
    student(course, "extended", (WRONG, early), (HALF, DUE + 5 * DAY - 1), (RIGHT, DUE + 5 * DAY + HOUR),
            (WRONG, DUE + 5 * DAY + 3 * HOUR))
    student(course, "by-mail", (WRONG, early), (RIGHT, DUE + 9 * DAY))
    student(course, "backdated", (HALF, early), (WRONG, DUE + DAY + HOUR), (RIGHT, early + 1))
    student(course, "wrong-clock-once", (WRONG, DUE + 9000 * DAY), (RIGHT, early))
    student(course, "in-the-future", (HALF, early), (RIGHT, DUE + 9000 * DAY))
    student(course, "in-1970", (RIGHT, 0))
    for name, merged in (("merged-late", DUE + HOUR), ("never-merged", None)):
        repository, _ = student(course, name, (HALF, early - 2))
        repository.git("checkout", "-qb", "side")
        repository.commit(RIGHT, early)
        repository.git("checkout", "-q", "main")
        if merged:
            repository.git("merge", "-q", "--no-ff", "side", at=merged)
    repository, _ = student(course, "uncommitted", (HALF, early))
    (repository.folder / "twice.py").write_text(RIGHT)
    repository, _ = student(course, "late-and-uncommitted", (HALF, early), (WRONG, DUE + 19 * DAY))
    (repository.folder / "twice.py").write_text(RIGHT)
    repository, crlf = student(course, "crlf-checkout", (RIGHT, early))
    (repository.folder / "twice.py").write_bytes(RIGHT.replace("\n", "\r\n").encode())
    repository, _ = student(course, "deleted-later", (RIGHT, early))
    repository.git("rm", "-q", "twice.py")
    repository.commit({}, DUE + HOUR)
    for name, origin in (("shallow-late", "one-day"), ("shallow-in-time", "in-1970")):
        repository.git("clone", "-q", "--depth=1", f"file://{course.folder}/class/{origin}", f"../{name}")
    # The host's default branch was never pushed, so nothing is checked out.
    host = course.repository("host", "--bare", under="elsewhere")
    repository.git("push", "-q", str(host.folder), "main~:refs/heads/trunk")
    repository.git("clone", "-q", str(host.folder), "../other-branch")
    course.repository("no-commit")
    course.write("class/no-commit/twice.py", RIGHT)
    course.write("class/plain/twice.py", RIGHT)
    course.repository("sha256", "--object-format=sha256").commit(RIGHT, DUE + HOUR)
    exceptions = "students:\n  extended: {due: 2026-03-07 01:59}\n  by-mail: {handed_in: 2026-03-02 08:00}\n"
    course.rule(RULES + exceptions)

    totals = course.grade(expect=3)
    assert totals == {
        "19-days-late": 5, "one-day": 9, "in-grace": 10, "late-readme": 10, "extended": 10, "by-mail": 9,
        "backdated": 8, "wrong-clock-once": 10, "in-the-future": 5, "in-1970": 10, "merged-late": 9, "never-merged": 5,
        "uncommitted": 10, "late-and-uncommitted": 5, "crlf-checkout": 10, "deleted-later": 10, "shallow-late": None,
        "shallow-in-time": 10, "no-commit": 10, "plain": 10, "sha256": 9, "other-branch": 10}
    assert course.commits("19-days-late") == [(too_late[1], True)]
    assert course.commits("one-day") == [(one_day[1], True)]
    assert course.commits("late-readme") == [(readme[0], True)]
    assert [name for name, mark in course.marks.items() if any(c["uncommitted"] for c in mark.get("commits", []))] == [
        "uncommitted"]
    for words in ("but builds on a later commit", "which was in the future", "git fetch --unshallow",
                  "uncommitted, twice: has changes that are not committed", "rests on the student's word"):
        assert words in course.said
    assert f"From commit {one_day[1][:7]}" in (course.folder / "results/lab1/feedback/one-day.html").read_text()
    marks = course.marks

    found = course.judge("grade", "class", "--assignment", "lab1.yaml", "--dry-run")
    assert f"19-days-late@{too_late[1][:7]}/twice.py: may count in the place of" in found

    for shard in ("1/2", "2/2"):
        course.judge("grade", "class", "--assignment", "lab1.yaml", "--shard", shard, "--out", "shards",
                     expect=3 if shard == "1/2" else 0)
    course.judge("merge", "shards", expect=3)
    assert course.read_marks() == totals and course.marks == marks

    course.pull("class")
    assert course.grade("data", expect=3) == totals and course.marks == marks
    assert "(0 new)\nTo mark" in course.pull("class")

    course.rule(RULES + exceptions + "  late-readme: {due: 2026-03-21 23:59}\n")
    assert "other commits may count now" in course.judge("merge", "shards", expect=2)


@pytest.mark.parametrize("ending", ["", ".git"])
def test_bare_clones_get_the_marks_of_ordinary_ones(course, ending):
    def mirror(name, origin, *flags):
        origin.git("clone", "-q", "--mirror", *flags, ".", str(course.folder / "bare" / (name + ending)))
        return course.folder / "bare" / (name + ending)

    fixes, commits = student(course, "fixes-late", (HALF, DUE - HOUR), (RIGHT, DUE + HOUR))
    course.rule()
    mirror("fixes-late", fixes)
    assert course.grade("bare") == {"fixes-late": 9} and "hooks" not in course.said
    assert course.commits("fixes-late") == [(commits[1], True)]

    (mirror("other-branch", fixes) / "HEAD").write_text("ref: refs/heads/never-pushed\n")
    mirror("empty", course.repository("empty"))
    mirror("borrows", fixes, "--shared")
    totals = {"fixes-late": 9, "other-branch": 9, "empty": 0, "borrows": None}
    assert course.grade("bare", expect=3) == totals
    course.pull("bare")
    assert course.grade("data", expect=3) == totals
    assert "in a bare repository" in course.judge("grade", "bare", expect=3)


def test_work_in_a_bare_repository_that_is_not_read_gets_no_zero(course):
    origin = course.repository("origin", under="elsewhere")
    origin.commit(RIGHT, DUE - HOUR)
    for name in ("nested", "zipped", "with-files"):
        origin.git("clone", "-q", "--mirror", ".", str(course.folder / "class" / name / "lab1.git"))
    shutil.make_archive(course.folder / "class/zipped", "zip", course.folder / "class/zipped")
    shutil.rmtree(course.folder / "class/zipped")
    course.write("class/with-files/twice.py", HALF)
    for name in ("HEAD", "objects/a.txt", "refs/a.txt", "twice.py"):
        course.write(f"class/looks-bare/{name}", RIGHT)
    course.rule()
    assert course.grade(expect=3) == {"nested": None, "zipped": None, "with-files": 5, "looks-bare": 10}


@pytest.mark.parametrize("git", ["", "class/{login}"])
def test_a_moved_deadline_needs_a_pull_of_each_folder(course, git):
    for section in ("a", "b", "left"):
        repository = course.repository(f"in-{section}", under=section)
        repository.commit(RIGHT, DUE - HOUR)
        repository.commit(WRONG, DUE + HOUR)
        course.rule(RULES.replace("03-01", "03-09"), git)
        course.pull(section)
    course.rule(git=git)
    course.pull("b")
    assert "pull again for in-a; in-left\n" in course.assert_needs_a_pull()
    course.pull("a")
    course.rule(RULES + "students: {in-left: {excused: true}}\n", git)
    assert course.grade("data") == {"in-a": 10, "in-b": 10, "in-left": None}


def test_a_folder_knows_no_stored_extension(course):
    student(course, "extended", *[(f"{WRONG}# {number}\n", DUE + HOUR + number) for number in range(10)],
            (RIGHT, DUE + HOUR + 10), (WRONG, DUE + 3 * HOUR))
    course.rule()
    course.pull("class")
    course.extend("2026-03-02 01:59", "extended")
    course.pull("class")
    assert "only the extensions in this file" in course.assert_needs_a_pull()
    course.rule(RULES + "students: {extended: {due: 2026-03-02 01:59}}\n")
    course.pull("class")
    assert course.grade("data") == {"extended": 10}


def test_a_zone_that_is_added_later_corrects_the_times(course):
    course.repository("east").commit(RIGHT, DUE - HOUR, zone="+0800")
    course.repository("west").commit(RIGHT, DUE + HOUR, zone="-0500")
    course.rule(RULES.replace("time_zone: UTC\n", ""))
    course.pull("class")
    assert course.grade("data") == {"east": 9, "west": 10}
    course.rule()
    course.assert_needs_a_pull()
    course.pull("class")
    assert course.grade("data") == course.grade() == {"east": 10, "west": 9}


def test_commits_of_one_second_keep_their_order(course):
    student(course, "rebased", (WRONG, DUE - HOUR), (HALF, DUE - HOUR), (RIGHT, DUE - HOUR))
    for rules in (RULES, RULES.replace("03-01", "02-28"), RULES):
        course.rule(rules)
        course.pull("class")
    assert course.grade("data") == {"rebased": 10}


def test_free_late_days_wait_for_a_pull_of_the_other_assignment(course):
    student(course, "late-once", (RIGHT, DUE + HOUR))
    earlier = course.repository("late-once", under="earlier")
    earlier.commit(RIGHT, DUE - 8 * DAY)
    earlier.commit(RIGHT + "# Done\n", DUE - 7 * DAY + HOUR)
    course.rule()
    course.write("term.yaml", "groups: {labs: {assignments: [lab0, lab1], weight: 100%}}\nfree_late_days: 1\n")
    course.write("lab0.yaml", "problems: {twice: 10}\n" + RULES.replace("03-01", "02-25"))
    course.pull("earlier", name="lab0")
    course.pull("class")
    course.write("lab0.yaml", "problems: {twice: 10}\n" + RULES.replace("03-01", "02-22"))
    assert "lab0.yaml" in course.assert_needs_a_pull("--term", "term.yaml")
    course.pull("earlier", name="lab0")
    assert course.grade("data", "--term", "term.yaml") == {"late-once": 10}


def test_a_later_pull_follows_an_extension_and_the_folder(course):
    tries = [(f"{WRONG}# {number}\n", DUE + HOUR) for number in range(10)]
    repository, _ = student(course, "extended", (WRONG, DUE - HOUR), *tries, (HALF, DUE + HOUR),
                            (WRONG, DUE + 3 * HOUR))
    course.rule()
    course.pull("class")
    assert course.grade("data") == {"extended": 0}
    course.rule(RULES + "students: {extended: {due: 2026-03-02 01:59}}\n")
    course.assert_needs_a_pull()
    (repository.folder / "twice.py").write_text(RIGHT)
    course.pull("class")
    assert course.grade("data") == {"extended": 9}
    repository.git("checkout", "twice.py")
    course.pull("class")
    assert course.grade("data") == {"extended": 5}


def test_lateness_is_for_work_that_changed(course):
    shutil.copytree(course.folder / "problems/twice", course.folder / "problems/double")
    both = {"twice.py": RIGHT, "double.py": HALF}
    _, other = student(course, "other-problem", (both, DUE - HOUR), ({"double.py": RIGHT}, DUE + HOUR))
    _, readme = student(course, "readme", (both, DUE - HOUR), ({"README.md": "Done"}, DUE + HOUR))
    course.rule("due: 2026-03-01 23:59\ntime_zone: UTC\n", problems="{twice: 10, double: 10}")
    assert course.grade() == {"other-problem": 20, "readme": 15}
    assert [commit for commit, _ in course.commits("other-problem")] == other
    assert course.marks["readme"]["late_days"] == 0 and course.commits("readme") == [(readme[0], True)]

    for name, text, at in (("twice-one", RIGHT, DUE - HOUR), ("double-one", HALF, DUE - HOUR),
                           ("twice-two", RIGHT, DUE + HOUR)):
        course.repository(name, under="by-problem").commit({"src/main.py": text}, at)
    course.rule(problems="{twice: 10, double: 10}")
    assert course.grade("by-problem") == {"one": 15, "two": 9}


def test_with_no_zone_deadline_or_assignment(course):
    course.repository("east").commit(RIGHT, DUE - HOUR, zone="+0800")
    course.repository("west").commit(RIGHT, DUE + HOUR, zone="-0500")
    course.rule("due: 2026-03-01 23:59\nlate: {per_day: 10%}\n")
    assert course.grade() == {"east": 9, "west": 10}
    assert "has no 'time_zone'" in course.said
    course.rule("")
    assert course.grade() == {"east": 10, "west": 10}
    assert course.commits("east")[0][1] is False
    assert "east/twice.py" in course.judge("grade", "class", "--dry-run")


def test_hundreds_of_commits_give_few_attempts(course):
    course.repository("busy").load({DUE + hours * HOUR: f"{HALF}# {hours}\n" for hours in range(-300, 60)})
    course.rule()
    assert "14 attempts (14 new)" in course.pull("class")


def test_free_late_days_pay_for_a_commit_that_is_worth_them(course):
    _, fixes = student(course, "fixes", (HALF, DUE - HOUR), (RIGHT, DUE + DAY + HOUR))
    student(course, "tidies", (RIGHT, DUE - HOUR), ({"notes.txt": "Done"}, DUE + HOUR))
    course.rule()
    course.write("term.yaml", "groups: {labs: {assignments: [lab1], weight: 100%}}\nfree_late_days: 2\n")
    assert course.grade("class", "--term", "term.yaml") == {"fixes": 10, "tidies": 10}
    assert [mark.get("free_days") for mark in course.marks.values()] == [2, None]
    assert course.commits("fixes") == [(fixes[1], True)]
