"""Pull and push, the same on both kinds of site."""
import os
import signal
import sqlite3
import subprocess
import threading

import pytest

from canvas import Canvas
from course import DAY, DUE, HALF, LATE, RIGHT, WRONG
from moodle import Moodle
from stand_in import DROP, HANG, TOKEN, Reply

pytestmark = pytest.mark.parametrize("kind", [Moodle, Canvas])


def enrol(site, programs, time=DUE - 60):
    """By name, the ids of new students who have handed in these programs."""
    users = {}
    for name, program in programs.items():
        users[name] = site.add_student(name, name.lower().replace(" ", ".") + "@example.org")
        if program:
            site.hand_in(users[name], {"twice.py": program}, time)
    return users


def points_on(site, users):
    return {name: site.given(user).points for name, user in users.items()}


def count(site, matches):
    return sum(map(matches, site.requests))


def test_marks_follow_the_work_and_each_students_deadline(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site, LATE + "marks: marks.csv\n")
    course.write("marks.csv", "student,item,points,comment\nsquares@example.org,twice,,x < 2 & <b>y</b>\n")
    users = enrol(site, {"Right": RIGHT, "Squares": HALF, "Absent": None, "Fixes Late": WRONG, "Breaks Late": RIGHT})
    users |= enrol(site, {"Late": RIGHT, "Extended": RIGHT}, DUE + DAY + 60)
    site.extend(users["Extended"], DUE + 2 * DAY)
    assert "7 students (7 new), 6 attempts (6 new)" in course.pull()

    site.hand_in(users["Fixes Late"], {"twice.py": RIGHT}, DUE + 60)
    site.hand_in(users["Breaks Late"], {"twice.py": WRONG}, DUE + 60)
    downloads = count(site, site.is_download)
    assert "(0 new), 8 attempts (2 new)" in course.pull()
    assert count(site, site.is_download) == downloads + 2
    totals = {"Right": 10, "Squares": 5, "Absent": 0, "Fixes Late": 9, "Breaks Late": 10, "Late": 8, "Extended": 10}
    assert course.totals() == totals

    assert "Squares: none -> 50, comment, feedback page" in course.push("--dry-run")
    asking = ["push", "--assignment", "lab1.yaml", "--data", "data"]
    assert "Nothing was changed" in course.judge(*asking, typed="n\n")
    assert "--yes" in course.judge(*asking, expect=2)
    assert count(site, site.is_change) == 0
    assert "7 sent and read back" in course.judge(*asking, typed="y\n")
    assert points_on(site, users) == {name: total * 10 for name, total in totals.items()}
    assert "x < 2 & <b>y</b>" in site.given(users["Squares"]).comments[0]
    assert "20% off" in site.given(users["Late"]).comments[0]
    for name, user in users.items():
        page = site.given(user).files["feedback.html"].decode()
        assert f"for {name}</h1>" in page and ("**" in page.split("</style>")[-1]) == (name == "Squares")

    # Runs take other times, and the pages still say the same.
    changes = count(site, site.is_change)
    assert "7 there already. Nothing was changed" in course.push("--no-cache")
    assert count(site, site.is_change) == changes

    site.extend(users["Late"], DUE + 2 * DAY)
    assert "pull again" in course.push(expect=1)
    assert count(site, site.is_change) == changes
    course.pull()
    assert "Late: 80 -> 100" in course.push()
    assert site.given(users["Late"]).points == 100
    assert "% off" not in "".join(site.given(users["Late"]).comments)
    for file in course.folder.rglob("*"):
        assert file.is_dir() or TOKEN.encode() not in file.read_bytes()


def test_what_a_person_gave_stays(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site)
    users = enrol(site, {"Marked": HALF, "Commented": HALF, "Remarked": HALF}, DUE + 60)
    site.give_by_hand(users["Marked"], points=70)
    site.give_by_hand(users["Commented"], comment="See me.", files={"notes.txt": b"by hand"})
    course.pull()
    assert "Marked: has 70, and ours is 45" in course.push()
    assert points_on(site, users) == {"Marked": 70, "Commented": 45, "Remarked": 45}
    assert not site.given(users["Marked"]).files

    site.give_by_hand(users["Remarked"], points=60)
    course.assign(site, LATE.replace("10%", "20%"))
    course.push()
    assert points_on(site, users) == {"Marked": 70, "Commented": 40, "Remarked": 60}
    given = site.given(users["Commented"])
    assert "See me." in given.comments
    assert given.files["notes.txt"] == b"by hand" and b"20%" in given.files["feedback.html"]

    assert "overwrites a person's mark" in course.push("--overwrite")
    assert points_on(site, users) == {"Marked": 40, "Commented": 40, "Remarked": 40}


def test_only_finished_marks_are_sent(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site, LATE + "manual: {style: 10}\nmarks: marks.csv\n")
    users = enrol(site, {"Done": RIGHT, "Unmarked": RIGHT, "Unreleased": RIGHT, "Two Files": None})
    site.hand_in(users["Two Files"], {"a.py": RIGHT, "b.py": HALF}, DUE)
    course.write("marks.csv", "student,item,points\nDone,style,5\nTwo Files,style,5\nUnreleased,style,5\n")
    assert "Undecided" in course.pull()
    with sqlite3.connect(course.folder / "data/judge.sqlite") as database:
        database.execute("INSERT INTO decisions SELECT NULL, id, 'points', 'lab1', 'style', '9', '', 1, 1, NULL, NULL "
                         "FROM people WHERE key = 'Unreleased'")
    assert "1 sent and read back, 3 not ready" in course.push()
    assert points_on(site, users) == {"Done": 75, "Unmarked": None, "Unreleased": None, "Two Files": None}

    downloads = count(site, site.is_download)
    course.assign(site, LATE + "manual: {style: 10}\nmarks: marks.csv\nstudents: {Two Files: {file: {twice: b.py}}}\n")
    assert "Undecided" not in course.pull()
    assert count(site, site.is_download) == downloads
    course.push()
    assert site.given(users["Two Files"]).points == 50


def test_nothing_is_sent_while_it_may_still_change_or_is_secret(course, start, kind):
    site = start(kind, due=DUE + 36500 * DAY)
    users = enrol(site, {"Early": RIGHT, "Not Yet": None})
    course.assign(site, "secret_results: on_release\n")
    course.pull()
    assert "2 not ready" in course.push()
    course.assign(site, "")
    assert "still has time" in course.push()
    assert points_on(site, users) == {"Early": 100, "Not Yet": None}


def test_a_deadline_that_moved_on_the_site_costs_nobody_points(course, start, kind):
    site = start(kind, due=DUE + 3 * DAY)
    course.assign(site)
    users = enrol(site, {"Early": RIGHT}) | enrol(site, {"Trusts Site": RIGHT}, DUE + DAY)
    assert "the site's deadline is 2026-03-04 23:59" in course.pull()
    assert "make the two agree" in course.push(expect=1)
    assert points_on(site, users) == {"Early": 100, "Trusts Site": None}


def test_each_team_gets_its_own_mark_and_page(course, start, kind):
    site = start(kind, due=DUE, teams=True)
    course.assign(site)
    users = {f"{team} {number}": site.add_student(f"{team} {number}", f"{team}{number}@example.org", team + "s")
             for team in ("Double", "Square") for number in ("One", "Two")}
    site.hand_in(users["Double Two"], {"twice.py": RIGHT}, DUE)
    site.hand_in(users["Square One"], {"twice.py": HALF}, DUE)
    assert "4 students (4 new), 2 attempts" in course.pull()
    course.push()
    for name, user in users.items():
        given = site.given(user)
        assert given.points == (50 if "Square" in name else 100)
        assert (b"**" in given.files["feedback.html"].split(b"</style>")[-1]) == ("Square" in name)
    assert "4 there already" in course.push()


def test_blind_marking_stays_blind_until_the_site_ends_it(course, start, kind):
    site = start(kind, due=DUE, blind=True)
    course.assign(site)
    users = enrol(site, {"Doubles": RIGHT, "Squares": HALF})
    printed = course.pull()
    assert sorted(course.totals().values()) == [5, 10]
    printed += course.push()
    assert points_on(site, users) == {"Doubles": 100, "Squares": 50}
    stored = b"".join(file.read_bytes() for file in course.folder.rglob("*") if file.is_file())
    assert b"squares" not in (printed.encode() + stored).lower()

    site.reveal()
    assert "2 attempts (0 new)" in course.pull()
    assert course.totals() == {"Doubles": 10, "Squares": 5}


def test_a_hand_in_that_does_not_come_is_no_zero(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site)
    users = enrol(site, {"First": RIGHT}, DUE - 100) | enrol(site, {"Second": RIGHT, "Third": RIGHT})
    site.inject(site.is_download, Reply(b"gone", 404))
    for passing in (Reply(b"", 503), DROP, Reply(RIGHT.encode(), cut=True), Reply(b"", 429, {"Retry-After": "0"})):
        site.inject(site.is_download, passing)
    assert "Not fetched" in course.pull(expect=1)
    assert course.totals(expect=3) == {"First": None, "Second": 10, "Third": 10}
    course.push()
    assert points_on(site, users) == {"First": None, "Second": 100, "Third": 100}
    course.pull()
    assert course.totals() == {"First": 10, "Second": 10, "Third": 10}


def kill_at(course, site, matches, *arguments, **when):
    """Kills the judge while it waits for the answer to a request."""
    reached = threading.Event()
    site.inject(matches, lambda request: reached.set() or HANG, **when)
    with subprocess.Popen([os.environ["JUDGE"], *arguments, "--assignment", "lab1.yaml", "--data", "data"],
                          cwd=course.folder, env=course.environment, stdout=subprocess.DEVNULL) as process:
        was_reached = reached.wait(120)
        with open(f"/proc/{process.pid}/environ", "rb") as environment:
            seen = environment.read()
        process.send_signal(signal.SIGKILL)
    assert was_reached and TOKEN.encode() not in seen


def test_a_killed_pull_or_push_loses_nothing(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site)
    users = enrol(site, {"Breaks Late": RIGHT}, DUE - 100) | enrol(site, {"Squares": HALF})
    kill_at(course, site, site.is_download, "pull", skip=1)
    site.hand_in(users["Breaks Late"], {"twice.py": WRONG}, DUE + 60)
    course.pull()
    assert count(site, site.is_download) == 4

    kill_at(course, site, site.is_save, "push", "--yes", after_doing_it=True)
    assert site.given(users["Breaks Late"]).points == 100
    course.assign(site, LATE + "manual: {style: 10}\nmarks: marks.csv\n")
    course.write("marks.csv", "student,item,points\nBreaks Late,style,0\nSquares,style,0\n")
    course.push()
    assert points_on(site, users) == {"Breaks Late": 50, "Squares": 25}


def test_every_mark_is_read_back(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site)
    users = enrol(site, {"A Dropped": RIGHT, "B Unanswered": RIGHT, "C Throttled": RIGHT})
    course.pull()
    site.inject(site.is_save, Reply(None if kind is Moodle else {}))
    site.inject(site.is_save, DROP, after_doing_it=True)
    site.inject(site.is_save, Reply(b"Rate Limit Exceeded", 429))
    printed = course.push(expect=1)
    assert "A Dropped: the mark" in printed and "did not arrive" in printed
    assert points_on(site, users) == {"A Dropped": None, "B Unanswered": 100, "C Throttled": 100}
    course.push()
    assert set(points_on(site, users).values()) == {100}


def test_a_mark_given_while_the_teacher_is_asked_stays(course, start, kind):
    site = start(kind, due=DUE)
    course.assign(site)
    users = enrol(site, {"Squares": HALF})
    course.pull()
    with subprocess.Popen([os.environ["JUDGE"], "push", "--assignment", "lab1.yaml", "--data", "data"], text=True,
                          cwd=course.folder, env=course.environment, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith("To send")
        site.give_by_hand(users["Squares"], points=70)
        process.communicate("y\n", timeout=60)
    assert process.returncode == 1
    assert site.given(users["Squares"]).points == 70
