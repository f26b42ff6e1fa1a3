"""What teachers and students change between a pull and a push."""
import contextlib
import sqlite3

from course import DAY, DUE, HALF, LATE, RIGHT, WRONG
from moodle import Moodle
from stand_in import Reply
from test_cycle import enrol, points_on
from test_record import people_in, served


def test_an_address_from_last_weeks_file_replaces_no_mark(course, start):
    site = start(Moodle, due=DUE)
    users = enrol(site, {"Right": RIGHT})
    course.assign(site)
    course.pull()
    course.assign(site, name="lab2")
    assert "'lab1' was pulled from this address" in course.pull(name="lab2", expect=2)
    course.push(name="lab2", expect=2)
    assert points_on(site, users) == {"Right": None}

    (course.folder / "lab1.yaml").unlink()
    course.assign(site, LATE + "was: lab1\n", name="lab2")
    assert "1 attempt (0 new)" in course.pull(name="lab2")


def test_work_from_a_wrong_address_stops_counting(course, start):
    site = start(Moodle, due=DUE)
    users = enrol(site, {"Skips This Week": RIGHT, "Squares": RIGHT})
    course.assign(site)
    course.pull()
    site.move_to(813)
    site.attempts.clear()
    site.hand_in(users["Squares"], {"twice.py": HALF}, DUE + 60)
    course.assign(site)
    assert "no longer counts" in course.pull()
    course.push()
    assert points_on(site, users) == {"Skips This Week": 0, "Squares": 45}

    with served(course, "lab1") as post:
        post(f"/teacher/students/{people_in(course)['Squares']}", assignment="lab1", item="twice", value=7)
    site.move_to(814)
    course.assign(site)
    assert "you have marked the work" in course.pull(expect=2)


def test_a_new_problem_or_choice_of_file_needs_a_pull(course, start):
    site = start(Moodle, due=DUE)
    users = enrol(site, {"Both": None})
    site.hand_in(users["Both"], {"twice.py": WRONG, "final.py": RIGHT, "thrice.py": "print(6)\n"}, DUE)
    course.assign(site)
    course.pull()
    course.assign(site, LATE + "students: {Both: {file: {twice: final.py}}}\n")
    assert "pull again" in course.push(expect=2)
    course.pull()
    course.write("problems/thrice/1.in", "2\n")
    course.write("problems/thrice/1.ans", "6\n")
    course.write("lab1.yaml", (course.folder / "lab1.yaml").read_text().replace("10}", "10, thrice: 10}"))
    assert "pull again" in course.judge("grade", "data", "--assignment", "lab1.yaml", expect=2)
    assert "pull again" in course.push(expect=2)
    course.pull()
    course.push()
    assert points_on(site, users) == {"Both": 100}


def test_a_choice_of_file_outlasts_blind_marking_and_enrolment(course, start):
    site = start(Moodle, due=DUE, blind=True)
    user, _ = enrol(site, {"Two Files": None, "Stays": None}).values()
    site.hand_in(user, {"a.py": RIGHT, "b.py": HALF}, DUE)
    label = f"Participant-{site.students[user].participant}"
    course.assign(site, LATE + "students: {" + label + ": {file: {twice: b.py}}}\n")
    course.pull()
    site.reveal()
    course.pull()
    site.students[user].is_enrolled = False
    course.pull()
    assert course.totals() == {"Two Files": 5, "Stays": 0}


def test_a_zero_that_no_longer_holds_is_named(course, start):
    site = start(Moodle, due=DUE)
    users = enrol(site, {"Ill": None, "Extended": None, "Right": RIGHT})
    course.assign(site)
    course.pull()
    course.push()
    site.extend(users["Extended"], DUE + 36500 * DAY)
    course.assign(site, LATE + "students: {Ill: {excused: true}}\n")
    course.pull()
    assert course.push().count("an earlier push sent 0") == 2

    course.write("roster.csv", "name,email\nRight,right@example.org\nIll,ill@example.org\n")
    with served(course, "lab1", "--roster", "roster.csv"):
        assert "Extended: has handed in no program, and is not on the server's roster" in course.push()


def test_no_zero_is_sent_while_the_site_still_gives_time(course, start):
    site = start(Moodle, due=DUE + 36500 * DAY)
    users = enrol(site, {"Early": RIGHT, "Trusts Site": None})
    course.assign(site)
    course.pull()
    assert "still has time on the site" in course.push()
    assert points_on(site, users) == {"Early": 100, "Trusts Site": None}


def test_a_student_whose_team_is_gone_has_one_teams_work(course, start):
    site = start(Moodle, due=DUE, teams=True)
    course.assign(site)
    users = {name: site.add_student(name, f"{name}@example.org", name + " Team")
             for name in ("Squares", "Idle", "JoinsSquares", "JoinsIdle")}
    site.hand_in(users["Squares"], {"twice.py": HALF}, DUE - 60)
    for name in ("Squares", "Idle"):
        site.hand_in(users["Joins" + name], {"twice.py": RIGHT}, DUE)
    course.pull()
    for name in ("Squares", "Idle"):
        site.students[users["Joins" + name]].groups = site.students[users[name]].groups
    assert "JoinsIdle has changed teams, and keeps" in course.pull()
    assert course.totals() == {"Squares": 5, "Idle": 0, "JoinsSquares": 5, "JoinsIdle": 10}


def test_a_download_without_times_does_not_pass_for_new_or_on_time_in_silence(course, start):
    site = start(Moodle, due=DUE)
    site.has_numbers = True
    user = enrol(site, {"Fixes": RIGHT}, DUE + DAY)["Fixes"]
    folder = f"Fixes_{site.students[user].participant}_assignsubmission_file"
    course.assign(site)
    course.write(f"first/{folder}/twice.py", HALF)
    course.pull("first")
    assert "counts as on time" in course.pull()
    course.assign(site, "")
    course.write(f"second/{folder}/twice.py", WRONG)
    assert "would pass for the newest" in course.pull("second", expect=2)
    assert course.totals() == {"Fixes": 10}


def test_points_for_another_teams_work_are_named(course, start):
    site = start(Moodle, due=DUE, teams=True)
    course.assign(site)
    users = [site.add_student(name, f"{name}@example.org", team)
             for name, team in (("Stays", "Doubles"), ("Moves", "Doubles"), ("Squarer", "Squares"))]
    site.hand_in(users[0], {"twice.py": RIGHT}, DUE)
    course.pull()
    with served(course, "lab1") as post:
        post(f"/teacher/students/{people_in(course)['Stays']}", assignment="lab1", item="twice", value=7)
    site.students[users[1]].groups = site.students[users[2]].groups
    assert "Moves still has what you gave for the old team's work" in course.pull()


def test_work_that_was_replaced_before_it_could_be_fetched_is_named(course, start):
    site = start(Moodle, due=DUE)
    user = enrol(site, {"Repeats": RIGHT})["Repeats"]
    course.assign(site)
    site.inject(site.is_download, Reply(b"", 404))
    course.pull(expect=1)
    site.hand_in(user, {"twice.py": RIGHT}, DUE + 60)
    assert "Repeats: the hand-in of 2026-03-01 23:58:00Z could not be fetched" in course.pull()


def test_no_page_goes_with_a_bonus_that_moodle_would_drop(course, start):
    site = start(Moodle, due=DUE)
    user = enrol(site, {"Right": RIGHT})["Right"]
    course.assign(site)
    course.pull()
    with served(course, "lab1") as post:
        post("/teacher/assignments/lab1/release", state="released")
    with contextlib.closing(sqlite3.connect(course.folder / "data/judge.sqlite")) as database:
        database.executescript(
            "INSERT INTO remarks (id, assignment, item, attempt, file, first_line, last_line, entry, points, comment, "
            "mistake, share, last_attempt, author, made) VALUES (1, 'lab1', 'twice', 1, '', 0, 0, '', 2, 'Neat.', '', "
            "1, 1, 1, 1); INSERT INTO remark_owners VALUES (1, 1)")
    assert "Right: has 120 with a bonus" in course.push(expect=1)
    assert not site.given(user).files


def test_a_team_has_the_latest_of_its_members_deadlines(course, start):
    site = start(Moodle, due=DUE, teams=True)
    course.assign(site)
    users = {name: site.add_student(name, f"{name}@example.org", team)
             for name, team in (("Extended", "Waits"), ("Partner", "Waits"), ("Late", "Lags"))}
    site.extend(users["Extended"], DUE + DAY)
    for name in ("Partner", "Late"):
        site.hand_in(users[name], {"twice.py": RIGHT}, DUE + 60)
    course.pull()
    assert course.totals() == {"Extended": 10, "Partner": 10, "Late": 9}


def test_a_blind_worksheets_students_are_found_again_on_the_site(course, start):
    site = start(Moodle, due=DUE, blind=True)
    course.assign(site)
    numbers = [site.students[user].participant for user in enrol(site, {"Right": RIGHT, "Absent": None}).values()]
    course.write(f"download/Participant_{numbers[0]}_assignsubmission_file/twice.py", RIGHT)
    course.write("sheet.csv", "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\n" +
                 "".join(f"Participant {number},,,100.00,-\n" for number in numbers))
    assert "2 students (2 new)" in course.pull("download", "--roster", "sheet.csv")
    assert "2 students (0 new), 1 attempt (0 new)" in course.pull()


def test_marks_for_a_blind_download_go_to_the_people_that_the_site_names(course, start):
    site = start(Moodle, due=DUE)
    users = enrol(site, {"Known": HALF})
    course.assign(site)
    course.pull()
    site.move_to(813)
    site.has_numbers = True
    users |= enrol(site, {"Newcomer": RIGHT})
    numbers = [site.students[user].participant for user in users.values()]
    for number, program in zip(numbers, (HALF, RIGHT)):
        course.write(f"download/Participant_{number}_assignsubmission_file/twice.py", program)
    course.assign(site, name="lab2")
    course.pull("download", name="lab2")
    with served(course, "lab2") as post:
        marked = people_in(course)[f"Participant-{numbers[0]}"]
        post(f"/teacher/students/{marked}", assignment="lab2", item="twice", value=9)
    assert "2 attempts (0 new)" in course.pull(name="lab2")
    assert course.totals("lab2") == {"Known": 9, "Newcomer": 10}


def test_every_time_beside_a_site_needs_its_zone(course, start):
    site = start(Moodle, due=DUE)
    for key in "due", "opens", "closes":
        course.write("lab1.yaml", f"site: {site.address}\n{key}: 2026-03-01 23:59\n")
        assert "time_zone" in course.pull(expect=2)
