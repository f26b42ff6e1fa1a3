"""`judge pull` with `git:`."""
import base64
import json
import os
import shutil
import signal
import subprocess
import threading
import time

import pytest
from canvas import Canvas
from course import DAY, DUE, HALF, LATE, RIGHT, WRONG
from moodle import Moodle
from repositories import HOUR, RULES, Host, bytes_under, text_of


def due_at(seconds):
    return f"due: {text_of(seconds)}\ntime_zone: UTC\nlate: {{per_day: 10%}}\n"


def test_a_pull_bounds_the_dates_of_what_it_did_not_see(course):
    due = time.time() - DAY - HOUR
    early = due - HOUR
    names = ["honest", "backdates", "forces", "deletes", "goes-back", "was-empty", "was-missing", "was-down"]
    repositories = {name: course.repository(name) for name in names if name != "was-missing"}
    repositories["goes-back"].commit(RIGHT, early - 1)
    first = {name: repositories[name].commit(HALF, early) for name in names[:5] + ["was-down"]}
    course.enrol(*names)
    with Host(course.folder / "class", course.environment) as host:
        course.rule(due_at(due), git=f"http://{host.address}/{{login}}")
        host.statuses["was-down"] = 503
        said = course.fetch(expect=1)
        assert "was-empty: the repository is empty" in said and "was-missing: the repository is missing" in said
        assert course.grade("data", expect=3) == {**dict.fromkeys(names[:5], 5), "was-empty": 0, "was-missing": 0,
                                                  "was-down": None}

        repositories["was-missing"] = course.repository("was-missing")
        for name in ("backdates", "was-empty", "was-missing", "was-down"):
            repositories[name].commit(RIGHT, early + 1)
        repositories["forces"].commit(WRONG, early + 1, "--amend")
        repositories["goes-back"].git("reset", "--hard", "HEAD^")
        shutil.rmtree(repositories["deletes"].folder)
        host.statuses.clear()
        host.packs.clear()
        said = course.fetch()
        assert "but a later pull did not find it there" in said
        assert said.count("could not fetch it") == 1 and "was-down: the last pull could not fetch it" in said
        assert sorted(host.packs) == ["backdates", "forces", "was-down", "was-empty", "was-missing"]
        totals = {"honest": 5, "backdates": 8, "forces": 5, "deletes": 5, "goes-back": 8, "was-empty": 8,
                  "was-missing": 8, "was-down": 10}
        assert course.grade("data") == totals
        assert course.commits("forces") == [(first["forces"], True)]
        assert course.commits("backdates")[0][1] is False

        host.statuses["honest"] = 500
        assert "keeps its score" in course.fetch(expect=1)
        assert course.grade("data") == totals

    # Neither a pull of clones, nor the loss of the kept repositories, nor a new address undoes any of it.
    shutil.copytree(repositories["backdates"].folder, course.folder / "clones/backdates")
    course.pull("clones", "--roster", "roster.csv")
    assert course.grade("data") == totals
    shutil.copytree(repositories["honest"].folder, course.folder / "clones/honest")
    course.repository("honest", under="clones").commit(RIGHT, early + 1)
    assert "is not among the commits that were fetched" in course.pull("clones", "--roster", "roster.csv", expect=2)
    shutil.rmtree(course.folder / "data/git")
    course.rule(due_at(due), git="class/{login}")
    course.fetch()
    assert course.grade("data") == totals


def test_a_corrected_roster_and_a_renamed_repository(course):
    due = time.time() - DAY - HOUR
    cells = {"right": "b", "wrong": "a", "renames": "c", "amends": "d", "starts-anew": "e", "typo": "ff"}
    programs = {"a": RIGHT, "b": WRONG, "c": HALF, "d": HALF, "e": HALF, "f": RIGHT}
    repositories = {name: course.repository(name, under="unmounted") for name in programs}
    for name, program in programs.items():
        repositories[name].commit("# The starter\n", due - DAY)
        repositories[name].commit(program, due - (2 if name == "a" else 3))

    def fetch(**how):
        course.write("roster.csv", "login,repo\n" + "".join(f"{name},{cell}\n" for name, cell in cells.items()))
        return course.fetch(**how)

    course.rule(due_at(due), git="class/{repo}")
    (course.folder / "class").mkdir()
    assert "no repository of the class was found" in fetch(expect=1)
    shutil.copytree(course.folder / "unmounted", course.folder / "class", dirs_exist_ok=True)
    fetch()

    repositories["c"].commit(RIGHT, due - 1)
    repositories["d"].commit(RIGHT, due - 1, "--amend")
    for name in "cd":
        repositories[name].folder.rename(course.folder / f"class/new-{name}")
    course.repository("new-e").commit(RIGHT, due + DAY + 1)
    cells.update({"right": "a", "wrong": "b", "renames": "new-c", "amends": "new-d", "starts-anew": "new-e",
                  "typo": "f"})
    said = fetch()
    assert "wrong: no longer has the work from class/a" in said
    assert said.count("keeps the attempts") == 1 and "starts-anew: keeps the attempts from class/e" in said
    assert "(0 new)\nTo mark" in fetch()
    assert course.grade("data") == {"right": 10, "wrong": 0, "renames": 8, "amends": 8, "starts-anew": 8, "typo": 10}


def test_a_pull_before_the_deadline_confirms_a_time(course):
    repository = course.repository("fast-clock")
    commit = repository.commit(RIGHT, time.time() + 3 * DAY)
    course.enrol("fast-clock")
    course.rule(due_at(time.time() + HOUR), git=f"file://{course.folder}/class/{{login}}")
    assert "which was in the future" in course.fetch()
    assert course.grade("data") == {"fast-clock": 10}
    assert course.commits("fast-clock") == [(commit, False)] and "word" not in course.said


def test_teams_branches_and_extensions(course):
    course.write("roster.csv", "\ufeffName;GitHub Username;Group\nOwl A;a;Night Owls\nOwl B;b;Night Owls\n"
                               "Lark;c;larks\nNo Group;d;\nWren;e;wrens\n")
    owls = course.repository("lab1-Night Owls")
    for text, at in ((WRONG, DUE - HOUR), (RIGHT, DUE + HOUR), (HALF, DUE + 3 * HOUR)):
        owls.commit(text, at)
    # Its default branch was never pushed.
    larks = course.repository("work", under="elsewhere")
    larks.commit(RIGHT)
    larks.git("push", "-q", str(course.repository("lab1-larks.git", "--bare").folder), "main:trunk")
    wrens = course.repository("lab1-wrens", "--object-format=sha256")
    wrens.commit(WRONG, DUE - 2 * HOUR)
    wrens.git("checkout", "-qb", "default")
    wrens.commit(HALF)
    # The right one comes too late in the day to be stored, until a pull knows of the extension.
    for number in range(10):
        wrens.commit(f"{WRONG}# {number}\n", DUE + HOUR)
    wrens.commit(RIGHT, DUE + HOUR)
    wrens.commit(WRONG, DUE + 3 * HOUR)
    course.rule(RULES + "teams: true\n", git="class/lab1-{group}")
    assert "roster.csv:5: has no 'group'" in course.fetch(expect=1)
    totals = {"Owl A": 9, "Owl B": 9, "Lark": 10, "No Group": None, "Wren": 5}
    assert course.grade("data", expect=3) == totals

    course.extend("2026-03-02 01:59", "Owl B", "Wren")
    course.assert_needs_a_pull()
    course.fetch(expect=1)
    assert course.grade("data", expect=3) == {**totals, "Owl B": 10, "Wren": 10}


def test_the_starter_is_named_and_makes_nobody_punctual(course):
    names = ["did-nothing", "in-time", "late"]
    for name, at in zip(names, (None, DUE - HOUR, DUE + HOUR)):
        repository = course.repository(name)
        repository.commit(WRONG, DUE - 7 * DAY)
        if at:
            repository.commit(RIGHT, at)
    course.enrol(*names)
    course.rule(git="class/{login}")
    assert [line.strip() for line in course.fetch().splitlines() if "starter" in line] == [
        "did-nothing: seems to hold only the starter, which is graded as it is"]
    assert course.grade("data") == {"did-nothing": 0, "in-time": 10, "late": 9}

    course.write("marks.csv", "student,item,points\nlate,report,100\n")
    course.rule(RULES + "manual: {report: 100}\nmarks: marks.csv\n", git="class/{login}")
    said = course.fetch()
    assert said.count("escape the late penalty") == 1 and "late: seems to have only the starter in time" in said
    course.rule(RULES + "manual: {report: 100}\nmarks: marks.csv\nstudents: {late: {handed_in: 2026-03-02 00:59}}\n")
    assert course.grade("data")["late"] == 99


def test_credentials_are_used_and_never_shown(course):
    names = [f"student{number}" for number in range(40)]
    course.repository(names[0]).commit(RIGHT)
    course.enrol(*names[:2])
    with Host(course.folder / "class", course.environment,
              "Basic " + base64.b64encode(b"teacher:s3cret-word").decode()) as host:
        course.write("gitconfig", "[core]\nlogAllRefUpdates = always\n")
        course.rule(git=f"http://teacher:s3cret-word@{host.address}/{{login}}")
        host.statuses[names[1]] = 500
        said = course.fetch(expect=1)
        assert course.grade("data", expect=3) == {names[0]: 10, names[1]: None}
        course.rule(git=f"http://teacher:s3cret word@{host.address}/{{login}}")
        assert "s3cret" not in said + course.said + course.fetch(expect=1)
        assert b"s3cret" not in bytes_under(course.folder / "data") + bytes_under(course.folder / "results")

        course.rule(git=f"http://{host.address}/{{login}}")
        course.enrol(*names)
        host.asked.clear()
        assert "terminal prompts disabled" in course.fetch(expect=1)
        assert len(host.asked) < 25

        course.enrol(*names[:2])
        course.write("gitconfig",
                     '[credential]\nhelper = "!printf \'username=teacher\\\\npassword=s3cret-word\\\\n\' #"\n')
        host.statuses = dict.fromkeys(names, 404)
        assert "no repository of the class was found" in course.fetch(expect=1)
        host.statuses.clear()
        course.fetch()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_pull_keeps_what_it_saw(course, ending):
    due = time.time() - HOUR
    quick = course.repository("quick")
    quick.commit(HALF, due - 2)
    course.repository("slow").commit(RIGHT, due - 2)
    course.enrol("quick", "slow")
    released = threading.Event()
    with Host(course.folder / "class", course.environment) as host:
        course.rule(due_at(due), git=f"http://{host.address}/{{login}}")
        host.before = lambda name: name == "slow" and released.wait(60)
        pull = subprocess.Popen([os.environ["JUDGE"], "pull", "--assignment", "lab1.yaml", "--data", "data", "--roster",
                                 "roster.csv"], cwd=course.folder, env=course.environment)
        tip = quick.git("rev-parse", "HEAD").encode()
        end = time.time() + 60
        record = course.folder / "data/judge.sqlite"
        while time.time() < end and not (record.exists() and tip in record.read_bytes()):
            time.sleep(0.05)
        pull.send_signal(ending)
        assert pull.wait(60) == -ending
        released.set()
        quick.commit(RIGHT, due - 1, "--amend")
        course.fetch()
    assert course.grade("data") == {"quick": 9, "slow": 10}


@pytest.mark.parametrize("git, roster, words", [
    ("class/{login}", None, "give --roster"),
    ("class/lab1", "login\na\n", "needs a column of the roster in braces"),
    ("class/{logn}", "login\na\n", "has no column 'logn'"),
    ("class/{group}", "login,group\na,b\n", "write 'teams: true'"),
])
def test_mistakes_in_the_files(course, git, roster, words):
    course.rule(git=git)
    course.write("roster.csv", roster or "")
    assert words in (course.fetch(expect=2) if roster else course.pull(expect=2))
    assert not (course.folder / "data").exists()


@pytest.mark.parametrize("kind", [Moodle, Canvas])
def test_work_from_git_and_marks_to_the_site(course, kind):
    site = kind(due=DUE)
    try:
        users = {name: site.add_student(name, f"{name}@example.org") for name in ("late", "extended", "unlisted")}
        site.extend(users["extended"], DUE + 2 * HOUR)
        for name in ("late", "extended"):
            repository = course.repository(name)
            repository.commit(RIGHT, DUE + HOUR)
            repository.commit(HALF, DUE + 3 * HOUR)
        course.write("roster.csv", "email,github\nlate@example.org,late\nextended@example.org,extended\n")
        course.assign(site, LATE + "git: class/{github}\n")
        for _ in range(2):
            assert "unlisted: is on the course site but not in the roster" in course.fetch(expect=1)
        course.judge("push", "--assignment", "lab1.yaml", "--data", "data", "--yes", expect=0)
        assert {name: site.given(user).points for name, user in users.items()} == {"late": 90, "extended": 100,
                                                                                   "unlisted": None}
        course.assign(site, LATE + "git: class/{github}\nstudents: {late@example.org: {due: 2026-03-02 02:00}}\n")
        assert "pull again" in course.push(expect=2)
        course.fetch(expect=1)
        course.push()
        assert site.given(users["late"]).points == 100
    finally:
        site.close()


@pytest.mark.parametrize("before, after", [
    (RULES + "students: {breaks: {handed_in: 2026-03-01 12:00}}\n", RULES),
    (RULES.replace("03-01", "03-09"), RULES),
    (RULES.replace("minutes: 15", "minutes: 120"), RULES)])
def test_no_mark_comes_from_commits_that_other_deadlines_chose(course, before, after):
    repository = course.repository("breaks")
    repository.commit(RIGHT, DUE - HOUR)
    repository.commit(HALF, DUE + HOUR)
    course.enrol("breaks")
    course.rule(before, git="class/{login}")
    course.fetch()
    assert course.grade("data") == {"breaks": 5}
    course.rule(after, git="class/{login}")
    course.assert_needs_a_pull()
    # What was fetched is enough, so the record stays of use when the host is gone.
    shutil.rmtree(course.folder / "class")
    course.fetch(expect=1)
    assert course.grade("data") == {"breaks": 10}


def test_ssh_gets_no_terminal_to_ask_on(course):
    course.repository("there").commit(RIGHT)
    course.enrol("there", "missing")
    course.write("ssh", '#!/bin/sh\n(: </dev/tty) 2>/dev/null && touch asked\ncd class && exec sh -c "$2"\n')
    course.write("gitconfig", "[core]\nsshCommand = sh ssh\n[ssh]\nvariant = simple\n")
    course.rule(git="git@127.0.0.1:{login}")
    terminal, its_end = os.openpty()
    done = subprocess.run(["setsid", "--ctty", "--wait", os.environ["JUDGE"], "pull", "--assignment", "lab1.yaml",
                           "--data", "data", "--roster", "roster.csv"], cwd=course.folder, env=course.environment,
                          stdin=its_end, capture_output=True, text=True, timeout=120)
    os.close(terminal)
    os.close(its_end)
    assert done.returncode == 0 and "missing: the repository is missing" in done.stdout, done.stdout + done.stderr
    assert course.grade("data") == {"there": 10, "missing": 0}
    assert not (course.folder / "asked").exists()


def test_a_repository_that_was_not_fetched_may_have_spent_free_days(course):
    for name in ("fetched", "unfetched"):
        course.repository(name).commit(RIGHT, DUE + DAY + HOUR)
        course.repository(name, under="next").commit(RIGHT, DUE + 11 * DAY + HOUR)
    course.enrol("fetched", "unfetched")
    course.write("term.yaml", "groups: {labs: {assignments: [lab1, lab2]}}\nfree_late_days: 3\n")
    course.write("lab2.yaml", "problems: {twice: 10}\ngit: next/{login}\n" + RULES.replace("03-01", "03-11"))
    course.pull("--roster", "roster.csv", name="lab2")
    assert "none are spent without --term" in course.judge("grade", "data", "--assignment", "lab2.yaml")

    def second_lab(work):
        course.judge("grade", work, "--assignment", "lab2.yaml", "--term", "term.yaml")
        summary = json.loads((course.folder / "results/lab2/summary.json").read_text())
        return [mark["total"] for mark in summary["marks"]]

    with Host(course.folder / "class", course.environment) as host:
        course.rule(git=f"http://{host.address}/{{login}}")
        host.statuses["unfetched"] = 503
        course.fetch(expect=1)
        course.grade("data", expect=3)
        assert second_lab("data") == second_lab("next") == [9, None]
        host.statuses.clear()
        course.fetch()
    assert second_lab("data") == [9, 9]
