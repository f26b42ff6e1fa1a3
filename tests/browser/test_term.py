"""Free late days on a server: what students read, and that `judge grade` and `judge totals` give the same marks."""
import csv
import io
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone

RIGHT = "print(sum(map(int, input().split())))\n"
HALF_RIGHT = "a, b = map(int, input().split())\nprint(3 if a == 1 else 0)\n"
TERM = "groups:\n  labs: {assignments: [lab1, lab2]}\nfree_late_days: 3\n"
WITH_TERM = ("--term", "term.yaml")


def lab(number, days_late, more=""):
    """An assignment for which work that is handed in now is so many days late."""
    due = datetime.now(timezone.utc) - timedelta(days=days_late - 0.5)
    return (f"title: Lab {number}\nproblems: {{sum: 100}}\ntime_zone: UTC\ndue: {due:%Y-%m-%d %H:%M}\n"
            f"late: {{per_day: 10%}}\n{more}")


def start(course, first=""):
    course.write({"term.yaml": TERM, "lab1.yaml": lab(1, 3, first), "lab2.yaml": lab(2, 2)})
    course.start(*WITH_TERM, assignments=("lab1.yaml", "lab2.yaml"))


def hand_in(course, who, assignment, code):
    course.hand_in(who, code, problem=f"sum&assignment={assignment}", file="sum.py")


def make_on_time(course):
    """Moves all work so far to before the deadlines."""
    with closing(sqlite3.connect(course.folder / "data/judge.sqlite")) as database, database:
        database.execute("UPDATE attempts SET received = received - 10 * 86400")


def gradebook(course, assignment):
    status, text = course.request("teacher", "GET", f"/teacher/gradebook/{assignment}")
    assert status == 200, text
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def totals(rows, column="total"):
    return [row[column] for row in rows]


def home(course, who):
    """What the page says, without the key of its forms."""
    return " ".join(re.sub(r"<[^>]*>", " ", course.request(who, "GET", "/")[1]).split())


def test_a_student_reads_what_a_hand_in_would_spend(course, user):
    start(course)
    student = user(course.link("101"))
    student.wait_for_text("Free late days left: 3 of 3.")
    student.open("/problems/lab2/sum").wait_for_text("spends 2 free late days, if that work counts. It costs no")
    hand_in(course, "101", "lab2", RIGHT)
    student.open("/problems/lab1/sum").wait_for_text("This takes days away from Lab 2")
    student.wait_for_text("Free late days left: 1 of 3. Spent on Lab 2: 2.")
    student.shots("term-workspace")
    student.open("/").wait_for_text("Free late days used: 2. Left after this assignment: 1.")
    student.shots("term-home")
    hand_in(course, "101", "lab1", RIGHT)
    student.open("/?lang=zh").wait_for_text("共 3 天，还剩 0 天")
    student.wait_for_text("扣 20%")
    student.shots("term-home-zh")
    teacher = user(course.link("teacher"))
    teacher.open("/teacher/assignments/lab1").wait_for_text("free late days: 3")
    teacher.shots("term-class")


def test_the_server_grade_and_totals_agree(course):
    start(course)
    hand_in(course, "102", "lab1", RIGHT)
    make_on_time(course)
    for who in ("101", "102"):
        hand_in(course, who, "lab2", RIGHT)
    assert totals(gradebook(course, "lab2")) == ["100", "100", "0"]
    # The first one's days move to the earlier deadline. The second one's attempt earns no more, and spends none.
    for who in ("101", "102"):
        hand_in(course, who, "lab1", RIGHT)
    served = {name: gradebook(course, name) for name in ("lab1", "lab2")}
    assert totals(served["lab1"]) == ["100", "100", "0"]
    assert totals(served["lab2"]) == ["80", "100", "0"]
    assert "2 free late days used, 0% off" in served["lab2"][1]["notes"]

    # The data folder remembers its term, and an assignment that is no longer served keeps its days.
    course.start(assignments=("lab2.yaml",))
    assert gradebook(course, "lab2") == served["lab2"]
    assert "Spent on Lab 1: 3." in home(course, "101")
    for name, flags in (("lab2", ()), ("lab1", WITH_TERM)):
        course.judge("grade", "data", "--assignment", f"{name}.yaml", *flags)
        assert course.rows(f"results/{name}/grades.csv") == served[name]
    course.judge("totals", "results/lab1", "results/lab2", *WITH_TERM, "--out", "totals.csv")
    rows = course.rows("totals.csv")
    assert (totals(rows), totals(rows, "free_days_left")) == (["90", "100", "0"], ["0", "1", "3"])

    # An extension for the first assignment gives the second its days back.
    course.start(assignments=("lab1.yaml", "lab2.yaml"))
    address = re.search(r'href="(/teacher/students/\d+)">Correct', course.request("teacher", "GET", "/teacher")[1])[1]
    key = re.search(r'name="key" value="([^"]+)', course.request("teacher", "GET", address)[1])[1]
    status, text = course.request("teacher", "POST", address,
                                  f"key={key}&assignment=lab1&value=2999-01-01+00:00",
                                  {"Content-Type": "application/x-www-form-urlencoded"})
    assert status == 303, text
    assert totals(gradebook(course, "lab2"))[0] == "100"
    (course.folder / "term.yaml").unlink()
    course.judge("grade", "data", "--assignment", "lab2.yaml", exit_code=2)


def test_the_days_left_tell_nothing_of_a_secret_test(course):
    start(course, "secret_results: on_release\nfeedback: none\n")
    for who in ("101", "102"):
        hand_in(course, who, "lab1", HALF_RIGHT)
    make_on_time(course)
    hand_in(course, "101", "lab1", RIGHT)
    hand_in(course, "102", "lab1", HALF_RIGHT)
    for who in ("101", "102"):
        hand_in(course, who, "lab2", RIGHT)
    assert totals(gradebook(course, "lab2"))[:2] == ["80", "100"]

    def alike(text):
        return re.sub(r"Correct|Subtracts|10[12]|\d\d:\d\d(:\d\d)?", "", text)
    assert alike(home(course, "101")) == alike(home(course, "102"))
    assert "at least 0 of 3. Set aside for Lab 1" in home(course, "101")
    assert "There is a total once it is settled" in home(course, "101")
    course.judge("grade", "data", "--assignment", "lab2.yaml", *WITH_TERM)
    first, second = (alike(page.read_text()) for page in sorted(course.folder.glob("results/lab2/feedback/10[12]*")))
    assert first == second and "There is a total once it is settled" in first

    key = re.search(r'name="key" value="([^"]+)', course.request("teacher", "GET", "/teacher")[1])[1]
    course.request("teacher", "POST", "/teacher/assignments/lab1/release", f"key={key}&state=released",
                   {"Content-Type": "application/x-www-form-urlencoded"})
    assert "left: 0 of 3. Spent on Lab 1: 3." in home(course, "101")
    assert "left: 1 of 3. Spent on Lab 2: 2." in home(course, "102")


def test_each_member_of_a_team_pays_from_a_budget_of_their_own(course):
    course.write({"roster.csv": "id,name,group\n101,Spends,Pair\n102,Saves,Pair\n", "term.yaml": "free_late_days: 3\n",
                  "lab1.yaml": lab(1, 3), "lab2.yaml": lab(2, 2, "teams: true\n")})
    course.start(*WITH_TERM, assignments=("lab1.yaml", "lab2.yaml"))
    hand_in(course, "101", "lab1", RIGHT)
    hand_in(course, "102", "lab2", RIGHT)
    assert totals(gradebook(course, "lab2")) == ["80", "100"]
    course.judge("grade", "data", "--assignment", "lab2.yaml", *WITH_TERM)
    assert course.rows("results/lab2/grades.csv") == gradebook(course, "lab2")
