"""Staff mark a small class on one page, and a student reads the marks and asks for another look."""
import contextlib
import re

from page import PRESS
from served_course import sum_program

LAB = """title: Lab 1
time_zone: UTC
problems:
  sum:
    points: 30
    rubric:
      almost: {points: 10, text: Only the operator is wrong.}
manual:
  style:
    points: 10
    rubric:
      names: {points: -1, text: Give this variable a name that says what it holds.}
      magic-number: {points: -0.5, text: Give this number a name.}
      no-message: {points: -2, text: "Say on `stderr` why the program gives up."}
"""
PROGRAM = """// Lab 1, by {name} ({id})
#include <stdio.h>

static long combine(long a, long b) {{
  return a {sign} b;
}}

int main(void) {{
  long x1, x2;
  if (scanf("%ld %ld", &x1, &x2) != 2) {{
    return 1;
  }}
  printf("%ld\\n", combine(x1, x2));
  return 0;
}}
"""
STUDENTS = {"20260101": ("Correct Program", "+"), "20260102": ("Subtracts Instead", "-")}


def start_class(course):
    rows = "".join(f"{id},{name}\n" for id, (name, _) in STUDENTS.items())
    course.write({"lab.yaml": LAB, "roster.csv": f"id,name\n{rows}20260103,With <b>No</b> Work\n",
                  "staff.csv": "name,email,role\nFirst Marker,first@example.org,marker\n"
                               "Second Marker,second@example.org,marker\n"})
    course.start("--staff", "staff.csv")
    for id, (name, sign) in STUDENTS.items():
        course.hand_in(id, PROGRAM.format(name=name, id=id, sign=sign))


def line(number):
    return f".line[data-line='{number}']"


def tap(page, selector):
    actions = [page._move_to(selector), *PRESS]
    page._send("input.performActions", actions=[
        {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": actions}])


def wait_for_sheet(page, label):
    page.wait_for(f"document.querySelector('h1').innerText.includes('{label}') && document.querySelector('#score b')")


def wait_for_points(page, points):
    page.wait_for(f"document.querySelector('#score b').innerText === '{points}' && "
                  "document.querySelector('#saving').dataset.state === 'saved'")


def test_a_marker_goes_through_a_class_by_keyboard_and_loses_nothing(course, user):
    start_class(course)
    marker = user(course.link("First Marker"))
    marker.shots("marking-home")
    marker.click("a", "Start marking")
    wait_for_sheet(marker, "Correct Program")
    marker.press(*["ArrowDown"] * 10, "Shift+ArrowDown", "Shift+ArrowDown", "3")
    marker.click(line(9))
    marker.press("1")
    wait_for_points(marker, 7)
    assert "sum.c:10-12" in marker.text("#given") and "First Marker" in marker.text("#code .given-remark")
    marker.press("2", "u")
    marker.double_click(".entry", "Give this number")
    wait_for_points(marker, 6.5)
    assert len(marker.texts("#given li")) == 3
    marker.press("2")
    wait_for_points(marker, 7)

    # A comment that is half typed outlasts a reload, and Back.
    marker.drag(line(4), line(6))
    marker.press("c")
    marker.type("A <b>good</b> helper.")
    marker.reload()
    marker.open("/marking/lab").back()
    wait_for_sheet(marker, "Correct Program")
    assert marker.value("#comment-text") == "A <b>good</b> helper." and marker.text("#target") == "sum.c:4-6"
    marker.shots("marking-sheet")

    # The server gets it, the answer is lost, and the marker goes on meanwhile.
    marker.fill("#comment [name=points]", "+0.5")
    with course.network.losing_reply():
        marker.press("Enter")
        marker.wait_for_text("trying again")
        marker.press("2")
    marker.reload()
    wait_for_points(marker, 7)
    assert len(marker.texts("#given li")) == 4 and marker.text("#code").count("A <b>good</b> helper.") == 1
    marker.click("#code button", "Edit")
    marker.type("!\n")
    marker.wait_for_text("helper.!", "#code")
    marker.click("#code button", "Edit")
    marker.press("Backspace", "Enter")

    # It is offered again, and a refusal gives the words back.
    marker.press("n")
    wait_for_sheet(marker, "Subtracts Instead")
    marker.press("c")
    marker.type("good")
    marker.wait_for_text("helper", "#earlier")
    marker.shots("marking-earlier")
    marker.press("ArrowDown", "Enter")
    wait_for_points(marker, 10.5)
    marker.click("#given button", "Edit")
    marker.fill("#comment [name=points]", "-50")
    marker.press("Enter")
    marker.wait_for_text("at most 10", "#trouble")
    assert marker.value("#comment-text") == "A <b>good</b> helper."
    marker.fill("#comment [name=points]", "1")
    marker.click("#next")
    wait_for_sheet(marker, "With <b>No</b> Work")
    marker.press("0")
    wait_for_points(marker, 0)
    marker.press("p")
    wait_for_sheet(marker, "Subtracts Instead")
    assert marker.text("#score b") == "9" and marker.text("#done") == "3"

    # A change to an entry says what it moves.
    marker.click("#new-entry")
    marker.type("Free the memory.\t\t4\n")
    marker.wait_for_text("−4", "#rubric")
    marker.click("#change-2")
    marker.fill("#entry [name=points]", "3")
    marker.double_click("#entry .main")
    marker.wait_for_text("arks that this moves: 1")
    marker.shots("marking-entry")
    marker.click("#entry .main")
    marker.wait_for_text("marks that moved: 1")
    marker.click(".desk .tabs a", "sum")
    marker.wait_for_text("Only the operator")
    marker.click(line(5))
    marker.press("1")
    wait_for_points(marker, 10)
    marker.shots("marking-problem")
    marker.back()
    marker.wait_for_text("Give this number")
    marker.press("n")
    marker.wait_for_text("no other student")
    marker.open("/marking/lab/items/style")
    assert marker.texts(".roll td.number") == ["6", "9", "0"]
    marker.shots("marking-list")


def test_an_answer_in_the_middle_of_a_click_does_not_swallow_it(course, user):
    start_class(course)
    marker = user(course.link("First Marker"))
    marker.click("a", "Start marking")
    wait_for_sheet(marker, "Correct Program")
    answers = "performance.getEntriesByName(location.origin + location.pathname, 'resource').length"

    def answer_during(press, key):
        before = marker.eval(answers)
        with contextlib.ExitStack() as pressed:
            with course.network.holding_replies():
                marker.press(key)
                pressed.enter_context(press)
            marker.wait_for(f"{answers} > {before}")
            marker.eval("new Promise(done => setTimeout(done, 200))")

    answer_during(marker.slow_click(".entry", "Give this number"), "1")
    wait_for_points(marker, 8.5)
    # The click has left the focus on its entry, so the space bar takes that back.
    answer_during(marker.slow_press("Space"), "3")
    wait_for_points(marker, 7)
    # The new remark pushes the code down.
    marker.click(line(4))
    answer_during(marker.slow_click(line(10)), "2")
    wait_for_points(marker, 6.5)
    assert marker.text("#target") == "sum.c:10"


def test_two_markers_with_hidden_names_and_a_request_in_chinese(course, user):
    start_class(course)
    teacher = user(course.link("teacher")).open("/marking/lab")
    teacher.click("button", "Hide the names")
    teacher.wait_for_text("Names are hidden")
    first, second = user(course.link("First Marker")), user(course.link("Second Marker"))
    for marker in (first, second):
        marker.click("a", "Start marking")
        wait_for_sheet(marker, "Student")
    assert first.url != second.url

    first.open("/marking/lab/items/sum")
    sheets = first.eval("[...document.querySelectorAll('.roll a')].map(link => link.pathname)")
    sheet = next(each for each in sheets if 'class="AC"' in course.request("teacher", "GET", each)[1])
    sheet = sheet.replace("/sum/", "/style/")
    first.open(sheet)
    second.open(sheet + "?lang=zh").resize(360, 740)
    assert "First Marker" in second.text("#alerts")
    assert not re.search("Correct|2026010", first.eval("document.documentElement.outerHTML"))

    # The second types while the first saves. Whether the page has heard of that yet is settled by a lost connection.
    tap(second, line(9))
    tap(second, line(10))
    second.fill("#comment-text", "变量名不清楚")
    with course.network.down():
        second.press("Enter")
        second.wait_for_text("正在重试")
        fields = first.eval("new URLSearchParams({...document.querySelector('#sheet').dataset, action: 'add', "
                            "entry: 'names', key: document.querySelector('[name=key]').value}).toString()")
        assert course.request("First Marker", "POST", sheet, fields)[0] == 200
    second.wait_for_text("没有保存", "#trouble")
    assert second.value("#comment-text") == "变量名不清楚" and "First Marker" in second.text("#given")
    second.click("#comment button", "保存")
    wait_for_points(second, 9)
    assert "sum.c:9-10" in second.text("#given")
    second.shots("marking-sheet-zh")
    first.wait_for_text("变量名不清楚", "#code")

    student = user(course.link("20260101")).open("/marks/lab")
    assert "变量名" not in student.text() and "Ask about style" not in student.text()
    teacher.open("/teacher/assignments/lab").click("button", "Release the marks")
    teacher.wait_for_text("Take the release back")
    student.reload().click("summary", "Ask about style")
    assert "变量名不清楚" in student.text(".source .given-remark")
    student.fill("details[open] textarea", "The statement calls them x1 and x2.")
    with course.network.down():
        student.click("details[open] button")
        student.wait_for_text("does not answer", "#requests")
    student.reload().double_click("details[open] button")
    student.wait_for_text("waiting for an answer")

    teacher.open("/marking/lab").click("button", "Deal")
    teacher.wait_for_text("Undo the dealing")
    teacher.shots("marking-overview")
    assert len(teacher.texts("#requests li")) == 1
    teacher.click("#requests a")
    teacher.click("#given button", "Remove")
    teacher.fill("#answer textarea", "So it does. You have the point back.")
    teacher.shots("marking-request")
    teacher.click("#answer button")
    teacher.wait_for_text("Answered requests")
    assert "You have the point back" in student.reload().text() and "40 / 40" in student.text(".mark")
    student.shots("marks")

    # New work is not marked unseen.
    course.hand_in("20260101", sum_program())
    first.press("2")
    first.wait_for_text("Load it")
    first.click("#stale a")
    first.wait_for_text("int a, b")
    assert "Give this number" not in first.text("#given")
