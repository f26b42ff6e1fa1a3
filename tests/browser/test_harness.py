"""What the other journeys rely on: the browser really acts, notices faults, and loses what it is told to lose."""
import pytest

from browsers import wait_until
from served_course import sum_program

FORM = """<!DOCTYPE html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'; style-src 'none'">
<textarea></textarea><input type="file"><select><option>a<option>b</select><a href="next.html">Next</a>
<button onclick="seen.push([event.isTrusted, event.detail, event.shiftKey])">Count</button>
<button onclick="confirm('Sure?') && missing()">Throw</button>
<button onclick="document.body.setAttribute('style', 'color: red')">Restyle</button>
<script>const seen = [];</script>"""
POST = "fetch('/api/submissions?problem=sum&file=sum.c', {method: 'POST', body: 'int main() {}', " \
       "headers: {Authorization: 'Bearer %s'}}).then(reply => reply.status, () => 'lost')"


def test_two_people_sign_in_over_a_bad_network(course, user):
    course.start()
    course.hand_in("102", sum_program("a - b"))
    correct, subtracts = user(course.link("101")), user(course.link("102"))
    assert "Correct" in correct.reload().text() and "Subtracts" not in correct.text()
    assert "Subtracts" in subtracts.text()

    post = POST % course.token("101")
    with course.network.down():
        assert correct.eval(post) == "lost"
    with course.network.losing_reply():
        assert correct.eval(post) == "lost"
    assert [status for method, _, status in course.network.requests if method == "POST"] == [202]

    course.restart()
    subtracts.reload().click("a[href='/problems/lab/sum']")
    subtracts.wait_for("location.pathname === '/problems/lab/sum'")
    subtracts.shots("signed-in")


def test_input_is_real_and_faults_are_noticed(course, user, browser):
    course.write({"form.html": FORM, "next.html": "<!DOCTYPE html><pre>" + "wide " * 60})
    page = user(course.folder / "form.html")
    page.fill("textarea", "old")
    page.fill("textarea", "中 ")
    page.type("A+b\n")
    assert page.value("textarea") == "中 A+b\n"
    page.click("button", "Count", holding="Shift")
    page.double_click("button", "Count")
    assert page.eval("seen") == [[True, 1, True], [True, 1, False], [True, 2, False]]
    page.select("select", "b")
    page.choose_files("input", course.folder / "lab.yaml")
    assert page.eval("document.querySelector('input').files[0].text()").startswith("title: Lab 1")
    page.set_colour_scheme("dark")
    page.set_colour_scheme("light")

    page.click("button", "Throw")
    page.click("button", "Restyle")
    # The browser reports it a little later, and we hear of it with the next command.
    wait_until(lambda: page.url and "CSP: style-src" in "".join(browser.errors), lambda: browser.errors)
    page.click("a")
    page.wait_for_text("wide")
    assert browser.prompts == ["Sure?"]
    assert "missing is not defined" in browser.errors[0]
    with pytest.raises(AssertionError, match="scrolls sideways"):
        page.shots("too-wide")
    page.back()
    page.wait_for_text("Count")
    browser.errors.clear()
