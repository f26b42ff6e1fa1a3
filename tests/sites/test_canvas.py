"""What is particular to Canvas. test_cycle.py has what all sites share."""
import html
import sqlite3

import pytest

from canvas import ASSIGNMENT, BAD_TOKEN, NOT_ALLOWED, THROTTLED, Canvas
from course import DAY, DUE, HALF, LATE, RIGHT, WRONG
from stand_in import DROP, TOKEN, Reply, Server

MARKS = LATE + "marks: marks.csv\n"


def enrol(site, name, program=None, time=DUE - DAY, **facts):
    user = site.add_student(name, name.replace(" ", ".").lower() + "@example.org", **facts)
    if program:
        site.hand_in(user, {"twice.py": program}, time)
    return user


def points(site):
    return {each.name: site.given(each.id).points for each in site.students.values()}


def changes_nothing(course, site, **how):
    site.requests.clear()
    printed = course.push(**how)
    assert not [each.target for each in site.requests if site.is_change(each)]
    return printed


def comment(course, student, text):
    course.write("marks.csv", f'student,item,points,comment\n{student},twice,,"{text}"\n')


def is_list(request):
    return request.path == ASSIGNMENT + "/submissions"


def test_a_pull_finds_the_class_its_attempts_and_its_deadlines(course, start):
    site = start(Canvas, due=DUE, page_size=3)
    site.hand_in(enrol(site, "Worse Later", RIGHT), {"twice.py": WRONG}, DUE + DAY)
    renamed = enrol(site, "Renamed Module")
    for day in range(9, 0, -1):
        site.hand_in(renamed, {"twice.py": "from my_part import f\nprint(f(int(input())))\n", "read me-1.txt": "",
                               "my_part.py": f"def f(n): return n * {day + 1}\n"}, DUE - day * DAY)
    site.extend(enrol(site, "Own Deadline", RIGHT, DUE + 3 * DAY), DUE + 2 * DAY)
    site.extend(enrol(site, "No Deadline", RIGHT, DUE + 9 * DAY), None)
    site.students[enrol(site, "Pardoned", RIGHT, DUE + 2 * DAY)].status = "none"
    site.students[enrol(site, "Called Missing", RIGHT, DUE + 2 * DAY)].status = "missing"
    enrol(site, "Excused", WRONG, excused=True)
    enrol(site, "Invited", state="invited")
    site.submit(enrol(site, "Only Link"), DUE, submission_type="online_url", url="https://example.org/", files=[
        site.store("websnappr.png", "websnappr.png", b"picture")])
    enrol(site, "Test Student", RIGHT, is_test_student=True)
    enrol(site, "Inactive", RIGHT, state="inactive")
    enrol(site, "Not Assigned", is_assigned=False)
    site.inject(is_list, THROTTLED, skip=1, times=2)
    site.inject(site.is_download, Reply(b"429 Too Many Requests (Rate Limit Exceeded)\n", 429))
    course.assign(site)

    assert "no uploaded file, such as a text, a link or a recording: Only Link" in course.pull()
    assert course.totals() == {"Worse Later": 10, "Renamed Module": 10, "Own Deadline": 9, "No Deadline": 10,
                               "Pardoned": 10, "Called Missing": 8, "Excused": None, "Invited": 0, "Only Link": 0}
    assert {path.name for path in (course.folder / "data" / "site").glob("*/*/files/*")} == {
        "twice.py", "my_part.py", "read me-1.txt", "link.txt"}

    site.requests.clear()
    course.pull()
    assert not any(map(site.is_download, site.requests))


def test_the_last_minute_of_a_deadline_is_on_time(course, start):
    site = start(Canvas, due=DUE + 59)
    enrol(site, "Last Second", RIGHT, DUE + 59)
    enrol(site, "Just Late", RIGHT, DUE + 60)
    course.assign(site)
    assert "deadline" not in course.pull()
    assert course.totals() == {"Last Second": 10, "Just Late": 9}


def test_a_list_that_cannot_be_trusted_stores_nothing(course, start):
    site = start(Canvas, due=DUE, page_size=1)
    elsewhere = start(Server, lambda request: Reply([]))
    enrol(site, "First", RIGHT)
    enrol(site, "Second", RIGHT)
    course.assign(site)

    def linking(link):
        return lambda request: Reply(site.answer(request).body, headers={"link": link(request)})

    def without(key):
        return lambda request: Reply([{name: value for name, value in row.items() if name != key}
                                      for row in site.answer(request).body])

    for reply, times, code, words in [
            (linking(lambda _: f'<{elsewhere.root}/next>; rel="next"'), 1, 3, "next page on another site"),
            (linking(lambda _: f'<{site.root}@{elsewhere.root[7:]}/>; rel="next"'), 1, 3, "next page on another site"),
            (linking(lambda request: f"<{site.root}{request.target}>; title=x; REL=next"), 2, 3, "pages without end"),
            (Reply(b"", 302, {"Location": elsewhere.root + "/login"}), 1, 2, "redirects to " + elsewhere.root),
            (Reply(b"<html>Maintenance</html>"), 1, 3, "is not JSON"),
            (Reply({"errors": [{"message": f"\x1b[2J{TOKEN}"}]}), 1, 3, "Canvas refuses: \\x1b[2JTOKEN"),
            (without("submission_history"), 1, 3, "does not answer as Canvas does"),
            (BAD_TOKEN, 1, 2, "refuses the token: Invalid access token."),
            (NOT_ALLOWED, 1, 2, "somebody who may grade")]:
        site.inject(is_list, reply, times)
        assert words in course.pull(expect=code)
    assert not elsewhere.requests and not any(map(site.is_download, site.requests))


def test_a_login_page_is_not_taken_for_a_file(course, start):
    site = start(Canvas, due=DUE)
    enrol(site, "Right", RIGHT)
    course.assign(site)
    site.storage.inject(lambda request: True, Reply(b"<html>Log in</html>"))
    assert "Canvas sent 19 bytes of a file of 24" in course.pull(expect=1)
    course.pull()
    assert course.totals() == {"Right": 10}


def test_lateness_is_charged_once_and_the_missing_policy_is_no_person(course, start):
    site = start(Canvas, due=DUE, grading_type="gpa_scale", points_possible=8.0)
    site.late_percent = 25
    enrol(site, "Half", HALF)
    late = enrol(site, "Late", RIGHT, DUE + DAY)
    after_zero = enrol(site, "After Zero")
    enrol(site, "Nothing")
    site.apply_missing_policy()
    site.hand_in(after_zero, {"twice.py": RIGHT}, DUE + 2 * DAY)
    course.assign(site, "")
    course.pull()
    course.push()
    assert points(site) == {"Half": 4, "Late": 6, "After Zero": 4, "Nothing": 0}
    changes_nothing(course, site)

    course.assign(site, LATE)
    course.pull()
    course.push()
    assert points(site) == {"Half": 4, "Late": 7.2, "After Zero": 6.4, "Nothing": 0}
    assert site.is_late(site.students[late])
    course.pull()
    changes_nothing(course, site)


def test_a_status_or_an_excuse_that_a_person_set_stays(course, start):
    site = start(Canvas, due=DUE, teams=True)
    site.late_percent = 25
    excused = enrol(site, "Excused", team="Late", excused=True)
    enrol(site, "Beside Excused", RIGHT, DUE + DAY, team="Late")
    enrol(site, "Excused Too", team="Punctual", excused=True)
    enrol(site, "Punctual", RIGHT, team="Punctual")
    by_hand = site.students[enrol(site, "Late By Hand", RIGHT)]
    by_hand.status, by_hand.seconds_late_override = "late", DAY
    enrol(site, "Closed Period", RIGHT, period=1)
    enrol(site, "Open Period", RIGHT, period=2)
    site.closed_periods = [1]
    course.assign(site)
    course.pull()

    printed = course.push(expect=1)
    assert "give this mark by hand" in printed and "grading period is closed" in printed
    assert {name: given for name, given in points(site).items() if given is not None} == {
        "Punctual": 100, "Open Period": 100}
    assert site.students[excused].excused and by_hand.seconds_late_override == DAY


@pytest.mark.parametrize("individually", [False, True])
def test_groups(course, start, individually):
    site = start(Canvas, due=DUE, teams=True, grade_group_students_individually=individually)
    stays, moves = enrol(site, "Stays", team="Right"), enrol(site, "Moves", team="Right")
    site.hand_in(stays, {"twice.py": WRONG}, DUE - 2 * DAY)
    site.hand_in(stays, {"twice.py": RIGHT}, DUE - DAY)
    enrol(site, "Halfway", HALF, DUE - 3 * DAY, team="Half")
    site.join(moves, "Half")
    enrol(site, "Joins Late", team="Right")
    enrol(site, "Stays Too", team="Right")
    site.students[4025].attempts = site.students[stays].attempts
    enrol(site, "No Group", WRONG)
    course.assign(site, MARKS)
    comment(course, "Right", "First.")

    assert "in different groups now, so check their marks: Moves, Stays, Stays Too" in course.pull()
    course.push()
    assert points(site) == {"Stays": 100, "Joins Late": 100, "Stays Too": 100, "Halfway": 50, "Moves": 50,
                            "No Group": 0}
    comment(course, "Right", "Second.")
    enrol(site, "Joins Last", team="Right")
    course.pull()
    course.push()
    for student in site.students.values():
        [only] = student.comments
        assert ("Second." in only.text) == (student.group == "Right")
        assert bool(only.copies) != individually
    changes_nothing(course, site)


@pytest.mark.parametrize("html_comments", [True, False])
def test_our_comment_is_replaced_and_no_other_is_touched(course, start, html_comments):
    site = start(Canvas, due=DUE, html_comments=html_comments)
    site.upload_redirects = html_comments
    user = enrol(site, "Asks", HALF)
    student = site.students[user]
    site.give_by_hand(user, comment="See me.", files={"feedback.html": "the teacher's"})
    site.add_comment(student, "Full marks! [judge]", author=user)
    others = list(student.comments)
    text = "Use vector<int> & <b>not</b> arrays:\n\n    好 &amp;"
    course.assign(site, MARKS)
    comment(course, "Asks", text)
    course.pull()
    course.push()
    assert text in site.given(user).comments[2].replace("\xa0", " ") and student.comments[2].attempt == 1
    changes_nothing(course, site)

    site.hand_in(user, {"twice.py": RIGHT}, DUE)
    comment(course, "Asks", "&" * 20000)
    course.pull()
    course.push()
    assert student.comments[:2] == others and [each.attempt for each in student.comments[2:]] == [2]
    assert b"<html" in site.given(user).files["feedback.html"]
    changes_nothing(course, site)

    edited = student.comments[2]
    edited.text, edited.edited = html.escape("On second thought, good. [judge]"), True
    for remark in ["Third.", "Fourth."]:
        comment(course, "Asks", remark)
        course.push()
        assert student.comments[:3] == [*others, edited] and len(student.comments) <= 4
        assert not any(remark in each for each in site.given(user).comments)


def test_no_failure_posts_a_comment_twice(course, start):
    site = start(Canvas, due=DUE)
    names = ["A Reply Lost", "B Gateway", "C Never Came", "D No Upload", "E Throttled"]
    users = [enrol(site, name, RIGHT) for name in names]
    course.assign(site)
    course.pull()

    def of(user, matches):
        return lambda request: f"/submissions/{user}" in request.path and matches(request)

    site.inject(of(users[0], site.is_comment), DROP, after_doing_it=True)
    site.inject(of(users[1], site.is_comment), Reply(b"Bad Gateway", 502), after_doing_it=True)
    site.inject(of(users[2], site.is_comment), DROP)
    site.storage.inject(lambda request: request.method == "POST", Reply(b"<Error/>", 403), skip=3)
    site.inject(of(users[4], site.is_comment), THROTTLED)
    printed = course.push(expect=1)
    assert "C Never Came" in printed and "D No Upload" in printed
    assert [len(site.given(user).comments) for user in users] == [1, 1, 0, 0, 1]

    course.push()
    assert [len(site.given(user).comments) for user in users] == [1] * 5
    assert all(site.given(user).points == 100 and site.given(user).files for user in users)


def test_a_mark_given_during_a_push_stays(course, start):
    site = start(Canvas, due=DUE)
    enrol(site, "First", RIGHT)
    second = enrol(site, "Second", RIGHT)
    course.assign(site)
    course.pull()
    site.inject(site.is_save, lambda request: site.give_by_hand(second, 33) or site.answer(request))
    course.push(expect=1)
    assert points(site) == {"First": 100, "Second": 33}


def test_anonymous_grading_uses_the_ids_of_speedgrader(course, start):
    site = start(Canvas, due=DUE, blind=True)
    user = enrol(site, "Hidden Person", HALF)
    course.assign(site)
    printed = course.pull() + course.push()
    assert course.totals() == {site.students[user].anonymous_id: 5}
    assert site.given(user).points == 50 and "once you post them" in printed

    results = "".join(path.read_text(errors="replace") for path in (course.folder / "results").rglob("*.csv"))
    [database] = (course.folder / "data").glob("*.sqlite*")
    stored = "".join(sqlite3.connect(database).iterdump())
    assert "hidden" not in (printed + results + stored).lower().replace("hidden test", "")
    assert str(user) not in (printed + results).replace(site.root, "")


def test_what_cannot_be_marked_safely_is_refused(course, start):
    site = start(Canvas, due=DUE)
    enrol(site, "Right", RIGHT)
    course.assign(site)
    course.pull()
    usual = site.settings
    for settings, words in [({"published": False}, "not published"), ({"moderated_grading": True}, "moderated"),
                            ({"grading_type": "pass_fail"}, "not marked in points"),
                            ({"points_possible": None}, "no points"), ({"use_rubric_for_grading": True}, "rubric"),
                            ({"anonymize_students": True}, "post grades manually")]:
        site.settings = {**usual, **settings}
        assert words in changes_nothing(course, site, expect=2)
