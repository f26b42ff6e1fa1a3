"""What pulls make of one data folder over a term, and a push beside its server."""
import contextlib
import http.client
import os
import pathlib
import re
import shutil
import sqlite3
import subprocess
import urllib.parse

from course import DUE, HALF, RIGHT
from moodle import Moodle


@contextlib.contextmanager
def served(course, name, *flags):
    """Gives a function that posts a form as the teacher."""
    with subprocess.Popen([os.environ["JUDGE"], "serve", "--assignment", f"{name}.yaml", "--data", "data", "--listen",
                           "127.0.0.1:0", "--no-explain", *flags], cwd=course.folder, env=course.environment, text=True,
                          stdout=subprocess.PIPE) as server:
        def request(method, path, body=None):
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", int(port), 60)) as connection:
                connection.request(method, path, body, {"Authorization": f"Bearer {token}",
                                                        "Content-Type": "application/x-www-form-urlencoded"})
                reply = connection.getresponse()
                assert reply.status < 400
                return reply.read().decode()

        def post(path, **fields):
            key = re.search(r'name="key" value="(.*?)"', request("GET", f"/teacher/assignments/{name}"))[1]
            request("POST", path, urllib.parse.urlencode({"key": key, **fields}))

        try:
            port, token = re.search(r":(\d+)/link/(\S+)", server.stdout.readline() + server.stdout.readline()).groups()
            yield post
        finally:
            server.terminate()


def people_in(course):
    with contextlib.closing(sqlite3.connect(course.folder / "data/judge.sqlite")) as database:
        return dict(database.execute("SELECT key, id FROM people"))


def site_with(start, programs, **settings):
    site = start(Moodle, due=DUE, **settings)
    for number, (name, program) in enumerate(programs):
        site.hand_in(site.add_student(name, f"student{number}@example.org"), {"twice.py": program}, DUE)
    return site


def test_blind_marks_are_released_pushed_and_then_go_to_the_real_people(course, start):
    site = site_with(start, [("Right", RIGHT), ("Squares", HALF)])
    course.assign(site)
    course.pull()

    # The same site has a second assignment.
    site.move_to(813)
    site.settings["blindmarking"] = site.has_numbers = 1
    for student in site.students.values():
        student.participant += 100
    course.assign(site, "manual: {style: 10}\n", name="lab2")
    assert "(2 new)" in course.pull(name="lab2")
    course.write("roster.csv", "login,email\nRight,student0@example.org\nSquares,student1@example.org\n")
    with served(course, "lab2", "--roster", "roster.csv") as post:
        for name, points in (("Participant-601", 10), ("Participant-602", 3)):
            post(f"/teacher/students/{people_in(course)[name]}", assignment="lab2", item="style", value=points)
        assert "2 not ready" in course.push(name="lab2")
        post("/teacher/assignments/lab2/release", state="released")
        assert "2 sent" in course.push(name="lab2")
        assert "stop that first" in course.pull(name="lab2", expect=2)
        post("/teacher/assignments/lab2/release", state="released")
    assert [site.given(user).points for user in site.students] == [100, 40]
    assert course.totals("lab2") == {"Participant-601": 20, "Participant-602": 8}

    site.reveal()
    assert "(0 new), 2 attempts (0 new)" in course.pull(name="lab2")
    assert set(people_in(course)) == {"Right", "Squares"}
    assert course.totals("lab2") == {"Right": 20, "Squares": 8}
    assert course.totals("lab1") == {"Right": 10, "Squares": 5}


def test_a_mark_for_work_that_was_replaced_waits(course, start):
    site = site_with(start, [("Replaces", HALF)])
    course.assign(site, "manual: {style: 10}\n")
    course.pull()
    with served(course, "lab1") as post:
        post("/teacher/students/1", assignment="lab1", item="style", value=10)
        post("/teacher/assignments/lab1/release", state="released")
    site.hand_in(*site.students, {"twice.py": RIGHT}, DUE + 60)
    course.pull()
    assert "has changed since it was marked" in course.push()
    assert site.given(*site.students).points is None


def test_an_account_says_who_somebody_is(course, start):
    site = site_with(start, [("Namesake", RIGHT), ("Namesake", HALF)])
    course.assign(site)
    course.pull()
    first, second = site.students.values()
    first.name, first.email = "Renamed", "renamed@example.org"
    second.is_enrolled = False
    newcomer = site.add_student("Namesake", "newcomer@example.org")
    assert "2 students (1 new), 1 attempt (0 new)" in course.pull()
    assert sorted(course.totals().values()) == [0, 5, 10]
    course.push()
    assert [site.given(user).points for user in site.students] == [100, None, 0]
    assert b"**" not in site.given(newcomer).files["feedback.html"].split(b"</style>")[-1]


def test_a_student_who_changes_teams_has_the_new_teams_work(course, start):
    site = start(Moodle, due=DUE, teams=True)
    course.assign(site)
    users = [site.add_student(name, f"{name}@example.org", team)
             for name, team in (("Stays", "Doubles"), ("Moves", "Doubles"), ("Squarer", "Squares"))]
    site.hand_in(users[2], {"twice.py": HALF}, DUE - 60)
    site.hand_in(users[0], {"twice.py": RIGHT}, DUE)
    course.pull()
    site.students[users[1]].groups = site.students[users[2]].groups
    assert "Moves: has new work, another team" in course.push("--dry-run", expect=1)
    assert "Moves has changed teams" in course.pull()
    assert course.totals() == {"Stays": 10, "Moves": 5, "Squarer": 5}


def test_a_backup_of_the_database_alone_has_the_work(course, start):
    site = site_with(start, [("Right", RIGHT)])
    course.assign(site)
    course.pull()
    course.push()
    shutil.rmtree(course.folder / "data/site")
    assert "1 attempt (0 new)" in course.pull()
    assert "1 there already" in course.push()


def test_a_download_in_version_3_is_found_again_on_the_site(course, start):
    (course.folder / "data").mkdir()
    with contextlib.closing(sqlite3.connect(course.folder / "data/judge.sqlite")) as database:
        database.executescript((pathlib.Path(__file__).parents[1] / "fixtures/pulled-version-3/judge.sql").read_text())
    site = site_with(start, [("Right", RIGHT), ("Squares", HALF)])
    for number, student in enumerate(site.students.values(), 11):
        student.participant, student.email = number, f"{student.name.lower()}@example.org"
    site.hand_in(list(site.students)[1], {"twice.py": HALF}, DUE + 60)
    course.assign(site)
    assert course.totals() == {"Right": 10, "Squares": 5}
    assert "run `judge pull` first" in course.push(expect=2)
    assert "2 students (0 new), 2 attempts (0 new)" in course.pull()
    assert course.totals() == {"Right": 10, "Squares": 4.5}
    assert (course.folder / "data/judge-version-3.sqlite").exists()

    course.write("download/Squares_12_assignsubmission_file/twice.py", RIGHT)
    assert "would pass for on time" in course.pull("download", expect=2)
