"""A student at work: nothing typed is lost, what is shown is what is sent, and no attempt is spent by accident."""
import base64
import datetime
import io
import json
import zipfile

from browsers import wait_until
from served_course import sum_program

WORKSPACE = "/problems/lab/sum"
STATEMENT = """Read two whole numbers $a$ and $b$ from one line, and print their sum.

## Input

One line with $a$ and $b$, where $0 \\le a, b \\le 10^6$.

## Output

One line with $a + b$.
"""
CPP = "#include <iostream>\n\nint main() {\n  int a, b;\n  std::cin >> a >> b;\n  std::cout << a + b << '\\n';\n}\n"


def start(course, rules="due: 2999-01-01 00:00\n", files=None):
    course.write({"lab.yaml": "title: Lab 1\nproblems: {sum: 30}\ntime_zone: UTC\n" + rules,
                  "problems/sum/domjudge-problem.ini": "name = Adding up\n", "problems/sum/statement.md": STATEMENT,
                  "problems/sum/sample.in": "20 22\n", "problems/sum/sample.ans": "42\n", **(files or {})})
    course.start()


def enter(user, course, who="101"):
    return ready(user(course.link(who)).open(WORKSPACE))


def ready(page):
    page.wait_for("document.querySelector('#cost').textContent")
    return page


def code(page):
    return page.eval("document.querySelector('.CodeMirror').CodeMirror.getValue()")


def wait_for_code(page, text):
    page.wait_for_text(text, ".CodeMirror-code")


def write(page, text):
    page.click("#editor")
    page.press("Control+a")
    page.paste(text)
    wait_until(lambda: code(page) == text, lambda: code(page))


def attempts(course, who="101"):
    return course.api(who, "/api/submissions")


def bytes_of(tabs):
    return {tab["name"]: base64.b64decode(tab["base64"]) if "base64" in tab else tab["text"].encode() for tab in tabs}


def test_from_the_starter_to_full_marks(course, user):
    start(course, "due: 2999-01-01 00:00\nattempts: 3\n")
    page = enter(user, course)
    assert code(page) == "// Write the program here.\n" and "3 of 3" in page.text("#cost")

    page.click("#hand-in")
    page.wait_for_text("still the starter code", "#message")

    # C++ with the menu left on C costs nothing, and the error is on its line.
    write(page, CPP)
    assert page.text("#message") == ""
    page.click("#hand-in")
    page.wait_for_text("Hand in anyway", "#message")
    page.wait_for_text("iostream", ".line-note")
    assert attempts(course) == []
    page.shots("workspace-unbuilt")

    write(page, sum_program("a - b"))
    page.press("Control+Enter")
    page.wait_for_text("Samples passed: 0 of 1", "#result")
    assert page.texts(".line-note") == [] and attempts(course) == []
    page.shots("workspace-samples")
    page.double_click("#hand-in")
    page.wait_for_text("wrong answer", "#result .outcome")
    page.wait_for_text("2 of 3", "#cost")

    # The reply is lost, and the student tries again, then reloads and tries once more.
    write(page, sum_program())
    page.wait_for_text("Draft saved")
    hand_in_loses_its_reply(course, page)
    page.click("#message button", "Try again")
    page.wait_for_text("accepted", "#result .outcome")
    assert code(ready(page.reload())) == sum_program()
    page.click("#hand-in")
    page.wait_for_text("already handed in", "#message")
    write(page, "not what the message is about")
    assert page.text("#message") == ""
    write(page, sum_program())
    page.click("#hand-in")
    page.wait_for_text("already handed in", "#message")
    assert len(attempts(course)) == 2
    page.click("#message button", "Hand it in again")
    page.wait_for_text("0 of 3", "#cost")

    write(page, sum_program("b + a"))
    page.click("#hand-in")
    page.wait_for_text("no attempts left", "#message")
    page.click("#tab-attempts")
    page.wait_for_text("because a later one does", "#attempts")
    page.shots("workspace-attempts")
    page.click("[data-attempt='1'] a", "Compare")
    page.wait_for_text("a - b", ".diff del")
    assert "b + a" in page.text(".diff ins")
    page.shots("workspace-compare")

    # An attempt's page leads back to the editor, and the draft that it displaces can be had again.
    page.open("/").shots("home")
    assert "Adding up" in page.text(".tiles") and "sum" not in page.text("main").split()
    assert "Worth in the mark: 30" in page.text(".tiles")
    page.open("/attempts/1").shots("attempt")
    page.click("a", "Open in the editor")
    wait_for_code(page, "a - b")
    page.click("#tab-attempts")
    page.click("#aside button", "Edit")
    wait_for_code(page, "b + a")


def hand_in_loses_its_reply(course, page):
    """The build before it is a POST too, so the network fails only once the attempt is there."""
    before = len(attempts(course))
    lets_through = course.network.lets_through
    course.network.lets_through = lambda *request: len(attempts(course)) == before and lets_through(*request)
    page.click("#hand-in")
    page.wait_for_text("No answer came", "#message")
    course.network.lets_through = lets_through
    assert len(attempts(course)) == before + 1


def test_nothing_typed_is_lost(course, user, browser):
    start(course)
    page = enter(user, course)
    write(page, "// before Back\n")
    page.click("a.brand")
    page.wait_for_text("Nothing handed in yet", ".tiles")
    page.back()
    wait_for_code(page, "before Back")

    write(page, "// before Chinese\n")
    page.click("#language")
    page.wait_for_text("运行样例")
    wait_for_code(page, "before Chinese")
    page.shots("workspace-chinese")

    course.stop()
    write(page, "// with no server\n")
    page.wait_for_text("尚未存到服务器")
    page.click("#sign-out button")
    wait_until(lambda: page.eval("1") and browser.prompts, lambda: "nothing said that signing out failed")
    page.reload(may_fail=True)
    course.restart()
    assert code(ready(page.open(course.url + WORKSPACE + "?lang=en"))) == "// with no server\n"

    # Another device goes on from there while this one is cut off. Neither version goes.
    phone = enter(user, course)
    assert code(phone) == "// with no server\n"
    write(phone, "// on the phone\n")
    phone.wait_for_text("Draft saved")
    with course.network.down():
        write(page, "// on the laptop\n")
        page.wait_for_text("not yet on the server")
    page.press("Control+s")
    page.wait_for_text("another device", "#message")
    page.click("#tab-attempts")
    page.click("#aside button", "Compare")
    page.wait_for_text("on the phone", ".diff del")
    phone.eval("dispatchEvent(new Event('focus'))")
    wait_for_code(phone, "on the laptop")

    # The sign-in ends. Somebody else who then uses this browser neither sees the draft nor is given it.
    page.eval("judge.request('/sign-out', {method: 'POST', body: new FormData(document.forms['sign-out'])})")
    write(page, "// signed out\n")
    page.wait_for_text("no longer signed in")
    other = ready(page.new_tab(course.link("102")).open(WORKSPACE))
    page.press("Control+s")
    page.wait_for_text("out of date", "#message")
    assert "signed out" not in code(other) and "content" not in course.api("102", WORKSPACE + "/draft")
    assert code(ready(other.open(course.link("101")).open(WORKSPACE))) == "// signed out\n"

    # Signing out sends what is still unsent, and leaves nothing in any tab.
    write(other, "// last words\n")
    other.click("#sign-out button")
    for tab in (other, page):
        tab.wait_for_text("You have signed out")
    assert other.eval("JSON.stringify({...localStorage, ...sessionStorage})") == "{}"
    assert course.api("101", WORKSPACE + "/draft")["content"]["files"][0]["text"] == "// last words\n"


def test_an_attempt_from_elsewhere_is_not_undone(course, user):
    start(course, "teams: true\n", {"roster.csv": "id,name,group\n101,Correct,A\n102,Subtracts,A\n"})
    course.hand_in("102", sum_program("a - b"))
    page = enter(user, course)
    wait_for_code(page, "a - b")
    write(page, "// my own\n")
    course.hand_in("102", sum_program())
    page.eval("dispatchEvent(new Event('online'))")
    page.wait_for_text("other code than this draft", "#message")
    assert code(page) == "// my own\n"
    page.click("#message button", "Open in the editor")
    wait_for_code(page, "a + b")
    page.click("#tab-attempts")
    page.wait_for_text("sum.c", "#aside")


def test_chosen_files_are_sent_as_they_are_shown(course, user):
    start(course, files={"problems/sum/grading.yaml": "provide: [table.txt]\n", "problems/sum/table.txt": "1 2 3\n"})
    project = {"src/main.c": b"// \xc4\xe3\xba\xc3\r\n#include \"op.h\"\r\n" + sum_program("a OP b").encode(),
               "src/op.h": b"#define OP -\r\n", "src/logo.png": b"\x89PNG\0\xff"}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in project.items():
            archive.writestr(name, content)
    copies = "import sys\nopen('copy.txt', 'w').write(open(sys.argv[1]).read() + input())\n#" + "x" * 300_000
    course.write({"maze.cc": CPP, "work.zip": packed.getvalue(), "copies.py": copies, "poem.txt": "roses are "})

    page = enter(user, course)
    page.choose_files("#chooser", course.folder / "maze.cc")
    page.wait_for_text("maze.cc", "#file-tabs")
    assert page.value("#language-menu") == "C++" and "sum.c" not in page.text("#file-tabs")
    page.click("#file-tabs button", "table.txt")
    page.click("#editor")
    page.type("x")
    assert code(page) == "1 2 3\n"

    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": ["print(41)"]}]})
    page.eval(f"""(dataTransfer => {{
        dataTransfer.items.add(new File([{json.dumps(notebook)}], 'lab.ipynb'));
        document.querySelector('#editor').dispatchEvent(new DragEvent('drop', {{dataTransfer, bubbles: true}}));
    }})(new DataTransfer())""")
    page.wait_for_text("code cells", "#file-notice")
    assert "print(41)" in code(page) and "nbformat" not in code(page)
    page.click("#edit-as-text")
    page.wait_for_text("lab.py", "#file-tabs")

    page.choose_files("#chooser", course.folder / "copies.py")
    page.click("#message button", "Keep only the new files")
    page.click("#tab-run")
    page.fill("#input", "red")
    page.fill("#arguments", "poem.txt")
    page.choose_files("#given-chooser", course.folder / "poem.txt")
    page.wait_for_element(".given")
    page.click("#run")
    page.wait_for_text("roses are red", "#run-result")
    page.shots("workspace-run")

    page.choose_files("#chooser", course.folder / "work.zip")
    page.wait_for_text("not in UTF-8", "#file-notice")
    page.click("#file-tabs button", "op.h")
    write(page, "#define OP +\n")
    page.click("#add-file")
    page.type("notes\n")
    page.wait_for_text("notes", "#file-tabs [aria-selected=true]")
    page.click("#more summary")
    page.shots("workspace-files")
    page.click("#rename-file")
    page.type("notes.txt\n")
    page.wait_for_text("notes.txt", "#file-tabs")
    page.click("#file-tabs button", "logo.png")
    ready(page.reload()).click("#hand-in")
    page.wait_for_text("accepted", "#result .outcome")
    sent = bytes_of(course.api("101", "/attempts/1/files")["files"])
    assert sent == {**project, "src/op.h": b"#define OP +\r\n", "notes.txt": b""}

    # Two characters are too few to tell their encoding.
    page.click("#file-tabs button", "main.c")
    page.click("#edit-as-text")
    page.wait_for_text("could not be read", "#message")


def test_by_keyboard_on_a_phone_just_before_the_deadline(course, user):
    soon = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(seconds=115)
    start(course, f"due: {soon:%Y-%m-%d %H:%M:%S}\nsecret_results: on_release\nlate: {{per_day: 10%}}\n")
    page = enter(user, course)
    page.resize(360, 740)
    assert "On time" in page.text("#cost") and "secret tests come when" in page.text("#cost")

    def tab_to(selector):
        for _ in range(30):
            if page.eval(f"document.activeElement.matches({selector!r})"):
                return
            page.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to("#hand-in")
    assert code(page) == "// Write the program here.\n"
    page.press("Shift+Tab", "Shift+Tab", "Control+a")
    assert page.eval("document.activeElement.ariaLabel") == "Code of sum.c"
    page.type("a\tb")
    assert code(page) == "a   b"
    page.press("Escape")
    tab_to("#hand-in")

    # No check may make anybody late, so this goes in although it does not build.
    page.press("Enter")
    page.wait_for_text("compile error", "#result .outcome")
    page.wait_for_text("compile error", "#spoken")
    tab_to("#tab-result")
    page.press("ArrowRight")
    page.wait_for_text("Arguments", "#panel-run:not([hidden])")

    page.click("#more summary")
    page.click("#plain-mode")
    page.press("Escape")
    page.fill("#plain-editor", "print(sum(map(int, input().split())))\n")
    page.select("#language-menu", "Python 3")
    page.click("#hand-in")
    page.wait_for_text("Attempt 2", "#result")
    page.wait_for_text("tests are still to come", "#result")
    assert "accepted" not in page.text() and attempts(course)[1]["verdict"]["language"] == "python3"
    page.shots("workspace-held")

    # The page follows the teacher's rules while it is open.
    start(course, "due: 2001-01-01 00:00\nlate: {per_day: 10%, max_days: 3}\n")
    page.eval("dispatchEvent(new Event('online'))")
    page.wait_for_text("Past the last day", "#cost")
    page.wait_for_text("accepted", "#result .outcome")
