"""A term's free late days over two assignments that were pulled, and never served."""
import pytest

from course import DAY, DUE, HALF, LATE, RIGHT
from moodle import Moodle

NEXT_DUE = DUE + 10 * DAY


def pull_two_labs(course, start, first_rules="", blind=False):
    """Both hand in the first lab on time and again 2 days late, where only one gains by it. Both are 2 days late
    for the second. Returns its site, and their ids there."""
    course.write("term.yaml", "groups: {labs: {assignments: [lab1, lab2]}}\nfree_late_days: 3\n")
    first, second = start(Moodle, due=DUE), start(Moodle, due=NEXT_DUE, blind=blind)
    course.assign(first, LATE + first_rules)
    course.assign(second, LATE.replace("03-01", "03-11"), "lab2")
    early = {name: first.add_student(name, f"{name}@example.org") for name in ("fixes", "repeats")}
    users = {name: second.add_student(name, f"{name}@example.org") for name in early}
    for name in early:
        first.hand_in(early[name], {"twice.py": HALF}, DUE - 60)
        second.hand_in(users[name], {"twice.py": RIGHT}, NEXT_DUE + DAY + 60)
    course.pull()
    for name, program in (("fixes", RIGHT), ("repeats", HALF + "\n")):
        first.hand_in(early[name], {"twice.py": program}, DUE + DAY + 60)
    course.pull()
    course.pull(name="lab2")
    return second, users.values()


def test_a_push_counts_the_days_that_an_earlier_lab_took_and_remembers_the_term(course, start):
    site, users = pull_two_labs(course, start)
    course.push("--term", "term.yaml", name="lab2")
    assert [site.given(user).points for user in users] == [90, 100]
    assert "2 free late days used" in site.given(max(users)).comments[0]
    assert "2 there already" in course.push(name="lab2")
    assert course.totals("lab2") == {"fixes": 9, "repeats": 10}


@pytest.mark.parametrize("how, cause", [({"first_rules": "secret_results: on_release\n"}, "may not know yet"),
                                        ({"blind": True}, "it is open how many free late days lab1 took")])
def test_no_mark_goes_out_whose_days_are_secret_or_unknown(course, start, how, cause):
    site, users = pull_two_labs(course, start, **how)
    assert course.push("--term", "term.yaml", name="lab2").count(cause) == 2
    assert [site.given(user).points for user in users] == [None, None]
