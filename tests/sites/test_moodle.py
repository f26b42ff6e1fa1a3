"""What is particular to Moodle. test_cycle.py has what holds for every site."""
import pytest

from course import DAY, DUE, HALF, LATE, RIGHT, WRONG
from moodle import LOGIN, PASSWORD, Moodle, Refusal, calls
from stand_in import DROP, TOKEN, Reply

NO_RIGHTS = Reply({"assignments": [], "warnings": [{"warningcode": "1", "message": "No access rights"}]})


@pytest.fixture
def moodle(start, course):
    def started(**settings):
        site = start(Moodle, due=DUE, **settings)
        course.assign(site)
        return site

    return started


def student(site, name, program=RIGHT, time=DUE, **details):
    user = site.add_student(name, f"{name}@example.org", **details)
    if program:
        site.hand_in(user, {"twice.py": program}, time)
    return user


def points(site):
    return {each.name: site.given(user).points for user, each in site.students.items()}


def changes_nothing(course, site, **how):
    before = len(site.requests)
    course.push(**how)
    return not any(map(site.is_change, site.requests[before:]))


def error(code, message="Refused"):
    return Reply(Refusal(code, message).reply)


def test_deadlines_attempts_and_people(moodle, course):
    site = moodle(folder="/learn", attemptreopenmethod="manual")
    late = DUE + 2 * DAY
    student(site, "late", time=late, number="20260001")
    student(site, "extended", time=late, extension=late)
    student(site, "overridden", time=late, override=late)
    student(site, "no-deadline", time=late, override=0)
    student(site, "early-deadline", override=DUE - DAY)
    student(site, "in-section", time=late, team="Section B")
    site.teachers_groups = [site.groups["Section B"]]
    site.group_overrides[site.groups["Section B"]] = late
    student(site, "left-course", is_enrolled=False)
    site.reopen(student(site, "reopened", HALF))
    again = student(site, "tried-again", WRONG, DUE - DAY)
    site.give_by_hand(again, 5, "Try again.")
    site.reopen(again)
    site.hand_in(again, {"src/my work/twice.py": RIGHT, "data.json": '{"errorcode": "mine"}'}, DUE, text="<p>Done</p>")
    site.hand_in(student(site, "draft", None), {"twice.py": HALF}, DUE, "draft")
    student(site, "absent", None)
    course.assign(site, LATE + "students: {20260001: {due: 2026-03-02 23:59}}\n")

    said = course.pull()
    assert "draft has only a draft" in said and "left out: 1 hand-in" in said
    assert "the site's deadline is" not in said
    course.push()
    assert points(site) == {"late": 90, "extended": 100, "overridden": 100, "no-deadline": 100, "early-deadline": 90,
                            "in-section": 100, "left-course": None, "reopened": 50, "tried-again": 100, "draft": 50,
                            "absent": 0}
    assert (site.grade_of(again, 0).points, site.grade_of(again, 0).comment) == (5, "Try again.")
    assert changes_nothing(course, site)


def test_teams_and_the_default_group(moodle, course):
    site = moodle(teams=True, grade=20)
    student(site, "right", team="Team A")
    mate = student(site, "right-mate", None, team="Team A")
    site.hand_in(student(site, "half", None, team="R&D < 3"), {"twice.py": HALF}, DUE, "draft")
    student(site, "no-group", WRONG)
    student(site, "two-groups", None, team=["Team A", "R&D < 3"])
    said = course.pull()
    assert "2 students are in no group or in several" in said and "R&D" in said and "amp;" not in said
    site.give_by_hand(mate, 7)
    course.push()
    assert points(site) == {"right": 20, "right-mate": 7, "half": 10, "no-group": 0, "two-groups": 0}


def test_what_a_person_gave_survives_and_locks_are_told(moodle, course):
    site = moodle()
    comment = '<p>Use <code>vector&lt;int&gt;</code>,\r\nsee<br><img src="@@PLUGINFILE@@/图.png"></p>'
    files = {"notes/评语 1.pdf": bytes(range(256)), "empty.txt": b""}
    commented, blank, large = (student(site, name) for name in ("commented", "blank-comment", "large-file"))
    site.give_by_hand(commented, comment=comment, files=files)
    site.grade_of(commented).format = 4
    site.give_by_hand(blank, comment='<p dir="ltr"><br></p>')
    site.largest_file = 500_000
    site.give_by_hand(large, files={"talk.mp4": bytes(site.largest_file + 1)})
    locked = [student(site, "locked", is_locked=True), student(site, "overridden", overridden=77)]
    student(site, "charged-twice", time=DUE + DAY, penalty=10)
    course.pull()
    site.inject(lambda request: "empty.txt" in str(request.files), DROP, after_doing_it=True)

    said = course.push(expect=1)
    for cause in ("locked: the mark is locked", "overridden: the mark is overridden",
                  "talk.mp4 is too large", "charged-twice: the mark did not arrive"):
        assert cause in said
    kept = site.grade_of(commented)
    assert (kept.points, kept.comment, kept.format) == (100, comment, 4)
    assert b"<html" in kept.files.pop("feedback.html") and kept.files == files
    assert site.given(blank).points == 100
    assert list(site.given(large).files) == ["talk.mp4"]
    assert [site.grade_of(user) for user in locked] == [None, None]


def test_the_workflow_neither_releases_nor_withdraws(moodle, course):
    site = moodle(markingworkflow=1)
    names = "new", "reviewed", "released", "by-hand"
    new, reviewed, released, by_hand = (student(site, name, HALF) for name in names)
    site.give_by_hand(reviewed, comment="Unseen so far.", files={"notes.txt": "Mine."})
    site.students[reviewed].state = "inreview"
    site.release(released)
    site.give_by_hand(by_hand, 61)
    course.pull()
    assert "once you release it" in course.push()
    assert [each.state for each in site.students.values()] == ["readyforreview", "inreview", "released", ""]
    assert points(site) == {"new": 50, "reviewed": 50, "released": 50, "by-hand": 61}
    assert not site.given(new).files and "feedback.html" in site.given(released).files
    assert changes_nothing(course, site)

    site.release(new)
    site.release(reviewed)
    course.push()
    assert site.students[new].gradebook == 50 and "feedback.html" in site.given(new).files
    assert site.given(reviewed).comments == ["Unseen so far."]
    assert sorted(site.given(reviewed).files) == ["feedback.html", "notes.txt"]


def test_blind_marks_without_feedback_are_read_from_the_list(moodle, course):
    site = moodle(blind=True, teams=True, feedback=())
    student(site, "secret-right", team="A", number="secret-number")
    site.give_by_hand(student(site, "secret-by-hand", team="B"), 33)
    site.give_by_hand(student(site, "secret-joined-late", None, team="B"), 44)
    said = course.pull() + course.push(expect=1)
    assert list(points(site).values()) == [100, 33, 44]
    assert "Participant-503: Moodle does not show this member's mark" in said
    assert "'Feedback comments' is off" in said and "'Feedback files' is off" in said
    assert not any(request.path.endswith("upload.php") for request in site.requests)
    stored = b"".join(file.read_bytes() for file in (course.folder / "data").rglob("*") if file.is_file())
    assert "secret-" not in said and b"secret-" not in stored


def test_a_mark_that_opens_a_new_attempt_is_sent_once(moodle, course):
    site = moodle(attemptreopenmethod="untilpass")
    user = student(site, "half", HALF)
    course.pull()
    assert "1 sent and read back" in course.push()
    assert changes_nothing(course, site)
    assert (len(site.attempts_of(user)), site.students[user].gradebook) == (2, 50)


@pytest.mark.parametrize("settings, cause", [({"method": "rubric"}, "marked with a rubric"),
                                             ({"method": "guide"}, "marked with a marking guide"),
                                             ({"grade": -2}, "marked on a scale"), ({"grade": 0}, "has no grade")])
def test_other_ways_of_marking_are_refused(moodle, course, settings, cause):
    site = moodle(**settings)
    student(site, "right")
    assert cause in course.push(expect=2)
    assert not any(map(site.is_change, site.requests))


def test_errors_with_status_200_stop_a_pull(moodle, course):
    site = moodle()
    user = student(site, "right")
    for function, reply, code, cause in [
            ("core_course_get_course_module", error("invalidrecord"), 2, "no such assignment"),
            ("core_course_get_course_module", error("accessexception", f"Expired: {TOKEN}"), 2, "judge login"),
            ("core_course_get_course_module", Reply(b"", 403), 2, "turned off"),
            ("core_course_get_course_module", Reply(b"", 303, {"Location": f"{site.root}/new"}), 2, "leads on to"),
            ("mod_assign_list_participants", error("nopermission"), 2, "may not mark"),
            ("mod_assign_get_submissions", NO_RIGHTS, 2, "may not mark"),
            ("mod_assign_get_submissions", Reply({"assignments": [{}], "warnings": []}), 3, "not like Moodle's"),
            ("mod_assign_get_user_flags", Reply(b"<b>Warning</b>: {}"), 3, "not JSON"),
            ("mod_assign_get_user_flags", error("sitemaintenance", "Back \x1b[2Jsoon"), 3, "Back \\x1b[2Jsoon")]:
        site.inject(calls(function), reply)
        assert cause in course.pull(expect=code)
    site.filtered_out = {user}
    assert "clear every filter" in course.pull(expect=2)


def test_a_token_with_few_rights_and_an_error_as_long_as_the_file(moodle, course):
    site = moodle()
    site.closed = {"tool_mobile_call_external_functions"}
    site.inject(calls("mod_assign_get_user_mappings"), NO_RIGHTS, times=2)
    site.inject(calls("gradereport_user_get_grade_items"), error("nopermissions"), times=9)
    refusal = b'{"error": "Try later", "errorcode": "dmlreadexception"}'
    student(site, "extended", RIGHT.ljust(len(refusal), "#"), DUE + DAY, override=DUE + DAY)
    site.inject(site.is_download, Reply(refusal, headers={"Content-Type": "application/json; charset=utf-8"}))
    assert "Try later" in course.pull(expect=1)
    course.pull()
    course.push()
    assert points(site) == {"extended": 100}


def test_a_class_takes_few_requests(moodle, course):
    site = moodle()
    for number in range(100):
        student(site, f"absent-{number}", None)
    course.pull()
    assert len(site.requests) <= 15


def test_a_password_gives_a_token(moodle, course):
    site = moodle()
    student(site, "absent", None)
    del course.environment["JUDGE_SITE_TOKEN"]
    assert "Invalid login" in course.judge("login", site.root, "--user", LOGIN, typed="wrong\n", expect=2)
    said = course.judge("login", site.address, "--user", LOGIN, typed=PASSWORD + "\n")
    assert "as Editing Teacher" in said and PASSWORD not in said
    course.pull()
