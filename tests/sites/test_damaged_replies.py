"""Fuzzes the readers of the sites' replies: one value in one reply is missing, or is not what it should be.

For a longer search, set JUDGE_REPLY_ROUNDS.
"""
import json
import os
import random

import pytest

from canvas import Canvas
from course import DUE, HALF, RIGHT, Course
from moodle import Moodle
from stand_in import Reply

ROUNDS = int(os.environ.get("JUDGE_REPLY_ROUNDS", 4))
MISSING = object()
MAXIMUM = ("points_possible", "grade")  # Another positive one is no damage: marks are scaled to it.
DAMAGE = [MISSING, None, True, -1, 2 ** 63, 1e300, "", "\0\x1b[2J../", [], [[]], {}, {"id": None}]


def places_in(value):
    """Each as its container and its key."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def damaged(body, chance):
    whole = [json.loads(json.dumps(body))]
    container, key = chance.choice(list(places_in(whole)))
    damage = chance.choice(DAMAGE)
    if isinstance(container[key], str) and container[key][:1] in ("{", "["):
        # Moodle packs the answers of a batch into strings.
        damage = json.dumps(damaged(json.loads(container[key]), chance))
    if key in MAXIMUM and damage == 2 ** 63:
        damage = -damage
    if damage is MISSING:
        del container[key]
    else:
        container[key] = damage
    return whole[0] if whole else None


def test_a_number_that_fits_no_integer_is_refused(course, start):
    site = start(Canvas, due=DUE)
    course.assign(site)
    site.inject(lambda request: True, Reply({"name": "Lab 1", "group_category_id": 1e300}))
    assert "has a number over" in course.pull(expect=None)


@pytest.mark.parametrize("kind", [Moodle, Canvas])
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_damaged_reply_crashes_nothing_and_changes_no_mark_to_a_wrong_one(tmp_path, start, kind, seed):
    chance = random.Random(seed)
    course = Course(tmp_path)
    site = start(kind, due=DUE, teams=seed % 4 == 3)
    course.assign(site, "")
    points = {}
    for name, program, earned in (("Right", RIGHT, 100), ("Squares", HALF, 50)):
        user = site.add_student(name, f"{name}@example.org", team=f"Team {name}" if seed % 4 == 3 else None)
        site.hand_in(user, {"twice.py": program}, DUE)
        points[user] = earned

    def damage(request):
        reply = site.answer(request)
        if not isinstance(reply.body, bytes):
            reply.body = damaged(reply.body, chance)
        return reply

    def run_damaged(command, replies, *flags):
        site.inject(lambda request: True, damage, skip=chance.randrange(replies))
        said = command(*flags, expect=range(4))
        site.failures.clear()
        site.bugs.clear()  # A damaged id comes back in a request, which the stand-in refuses.
        assert "\0" not in said and "\x1b" not in said and "Sanitizer" not in said
        assert "json.exception" not in said or site.root in said

    course.pull()
    pulled = len(site.requests)
    for _ in range(5):
        run_damaged(course.pull, pulled)
    course.pull()
    for _ in range(3):
        run_damaged(course.push, 3 * pulled)
        assert all(site.given(user).points in (None, earned) for user, earned in points.items())
    course.push("--overwrite")
    assert {user: site.given(user).points for user in points} == points
