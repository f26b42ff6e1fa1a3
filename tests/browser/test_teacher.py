"""The teacher's own pages: the class table, one student, a regrade, and signing out."""
import os
import subprocess

from served_course import sum_program

LAB = ("title: Lab 1\nproblems: {sum: 30}\nmanual: {style: 10}\nmarks: marks.csv\n"
       "time_zone: UTC\ndue: 2999-01-01 00:00\n")
STYLE = "form.decision:has([name=item][value=style])"
SUM = "form.decision:has([name=item][value=sum])"


def start(course):
    course.write({"lab.yaml": LAB, "marks.csv": "student,item,points\n101,style,9\n"})
    course.start()
    course.hand_in("101", sum_program())
    course.hand_in("102", sum_program("a == b ? 4 : a - b"))


def wait_for_rows(page, *ids):
    rows = "[...document.querySelectorAll('#class tbody tr:not([hidden])')]"
    page.wait_for(f"{rows}.map(row => row.cells[1].textContent).join() === '{','.join(ids)}'")


def test_the_class_table_and_a_regrade(course, user):
    start(course)
    teacher = user(course.link("teacher"))
    wait_for_rows(teacher, "102", "103", "101")
    teacher.shots("class")
    teacher.click("#class thead button", text="sum")
    wait_for_rows(teacher, "103", "102", "101")
    teacher.click("#class thead button", text="sum")
    teacher.click("#kind-needy")
    wait_for_rows(teacher, "102", "103")
    teacher.fill("#search", "SUB")
    teacher.reload()
    wait_for_rows(teacher, "102")
    teacher.click("#class a", text="Subtracts")
    teacher.wait_for_text("Your decisions")
    teacher.back()
    wait_for_rows(teacher, "102")
    with course.network.down():
        teacher.wait_for_text("does not answer", "#connection")
    teacher.wait_for("document.getElementById('connection').textContent === ''")

    teacher.click("a", text="Alike programs")
    teacher.wait_for_text("2 programs")
    teacher.open("/teacher/assignments/lab/alike?lang=zh").wait_for_text("2 个程序")

    course.write({"problems/sum/3.ans": "35\n"})
    teacher.open("/teacher/regrade?lang=en").double_click("#reread")
    teacher.wait_for_text("Marks that would move: 2, of which 1 would fall.")
    teacher.shots("regrade")
    teacher.double_click("#accept")
    teacher.wait_for_text("The files are in force. Marks that moved: 2")
    for path, words in {"/teacher": "需要处理", "/teacher/regrade": "文件已生效", "/teacher/staff": "你的链接",
                        "/teacher/students/1": "教师的决定"}.items():
        teacher.open(path + "?lang=zh").wait_for_text(words)

    teacher.click("#sign-out button")
    teacher.wait_for_text("你已退出")
    teacher.back()
    teacher.wait_for_text("个人链接", ".refusal")


def test_the_class_table_says_when_other_commits_may_count(course, user):
    course.write({"lab.yaml": LAB + "git: class/{id}\n", "marks.csv": "student,item,points\n",
                  "class/101/sum.c": sum_program()})
    for command in ("init -q", "add sum.c", "-c user.name=Correct -c user.email=correct@example.org commit -qm Done"):
        subprocess.run(["git", *command.split()], cwd=course.folder / "class/101", check=True,
                       env={"PATH": os.environ["PATH"]})
    pull = ("pull", "--assignment", "lab.yaml", "--roster", "roster.csv", "--data", "data")
    course.judge(*pull)
    course.start()
    teacher = user(course.link("teacher"))
    assert "pull again" not in teacher.text()
    teacher.click("#class a", text="Correct")
    teacher.wait_for_text("Your decisions")
    teacher.eval("document.querySelector('[type=datetime-local]').value = '2999-02-01T12:00'")
    teacher.click("form:has([type=datetime-local]) button")
    teacher.wait_for_text("2999-02-01")
    teacher.open("/teacher/assignments/lab").wait_for_text("may count now for Correct.", "#notices")
    teacher.shots("class-pull-again")
    assert course.request("teacher", "GET", "/teacher/gradebook/lab")[0] == 400
    teacher.click("button", text="Release the marks")
    teacher.wait_for_text("may count now; pull again")
    course.stop()
    course.judge(*pull)
    course.restart()
    assert "pull again" not in teacher.open("/teacher/assignments/lab").text()
    assert course.request("teacher", "GET", "/teacher/gradebook/lab")[0] == 200


def test_no_decision_is_lost_or_overwritten_unseen(course, user):
    start(course)
    teacher = user(course.link("teacher")).open("/teacher/students/2")
    other = user(course.link("teacher")).open("/teacher/students/2")
    teacher.fill(f"{STYLE} [name=value]", "7")
    teacher.fill(f"{SUM} [name=value]", "31")
    teacher.fill(f"{SUM} [name=comment]", "Only the sign.")
    teacher.double_click(f"{STYLE} button")
    teacher.wait_for_text("Saved.", STYLE)
    teacher.wait_for_text("7 / 10")
    teacher.click(f"{SUM} button")
    teacher.wait_for_text("above the maximum", SUM)
    teacher.reload()
    teacher.wait_for_text("Not saved yet.", SUM)
    assert teacher.value(f"{SUM} [name=comment]") == "Only the sign."
    teacher.fill(f"{SUM} [name=value]", "25")
    with course.network.losing_reply():
        teacher.click(f"{SUM} button")
        teacher.wait_for_text("does not answer", SUM)
    teacher.click(f"{SUM} button")
    teacher.wait_for_text("32 / 40")
    assert teacher.eval("document.querySelectorAll('[id^=history] tbody tr').length") == 2
    teacher.shots("student")

    other.fill(f"{STYLE} [name=value]", "3")
    other.click(f"{STYLE} button")
    other.wait_for_text("for Subtracts to '7'", STYLE)
    other.wait_for_text("32 / 40")
    other.click(f"{STYLE} button")
    other.wait_for_text("28 / 40")

    student = user(course.link("102"))
    assert "Only the sign." not in student.text()
    teacher.open("/teacher").click("button", text="Release the marks")
    teacher.wait_for_text("Take the release back")
    student.reload()
    student.wait_for_text("Only the sign.")
