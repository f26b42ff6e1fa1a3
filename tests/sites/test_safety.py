"""Where the token goes, and what a connection must be."""
import os
import ssl
import stat
import subprocess
import termios

import pytest

from canvas import Canvas
from course import DUE, RIGHT
from moodle import Moodle
from stand_in import HANG, TOKEN, Reply, Server


def with_one_student(course, site, files=None):
    course.assign(site)
    site.hand_in(site.add_student("Right", "right@example.org"), files or {"twice.py": RIGHT}, DUE)
    return site


@pytest.mark.parametrize("kind", [Moodle, Canvas])
def test_login_stores_the_token_for_its_owner_and_its_site_alone(course, start, kind):
    site = with_one_student(course, start(kind, due=DUE))
    del course.environment["JUDGE_SITE_TOKEN"]
    assert f"judge login {site.root}" in course.pull(expect=2)
    course.judge("login", site.root, typed="wrong\n", expect=2)
    assert not (course.folder / "config").exists()
    assert "Logged in" in course.judge("login", site.address, typed=f" {TOKEN}\r\n")
    [file] = (course.folder / "config/judge/tokens").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    course.pull()
    assert not any(TOKEN in request.target for request in site.requests)

    other = start(kind, due=DUE)
    course.assign(other, name="lab2")
    assert "there is no token" in course.pull(name="lab2", expect=2)
    assert not other.requests

    file.chmod(0o644)
    assert "revoke it" in course.pull(expect=2)
    course.judge("login", site.root, "--forget")
    assert not file.exists()


@pytest.mark.parametrize("kind", [Moodle, Canvas])
@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_takes_no_token_to_another_host(course, start, kind, status):
    site = with_one_student(course, start(kind, due=DUE))
    storage = start(Server, lambda request: Reply(RIGHT.encode()))
    site.inject(site.is_download, Reply(b"", status, {"Location": f"{storage.root}/file?token={TOKEN}"}))
    assert "would pass the token on" in course.pull(expect=1)
    assert not storage.requests

    site.inject(site.is_download, Reply(b"", status, {"Location": f"{storage.root}/file?signature=1"}))
    course.pull()
    assert course.totals() == {"Right": 10}

    site.inject(lambda request: True, Reply(b"", status, {"Location": f"{storage.root}/all"}), times=-1)
    assert course.judge("pull", "--assignment", "lab1.yaml", "--data", "data", expect=None)
    assert storage.requests and not any(request.holds(TOKEN) for request in storage.requests)


def test_a_terminal_does_not_show_the_token(course, start):
    site = start(Canvas, due=DUE)
    del course.environment["JUDGE_SITE_TOKEN"]
    terminal, its_end = os.openpty()
    with subprocess.Popen([os.environ["JUDGE"], "login", site.root], env=course.environment, stdin=its_end,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as login:
        assert login.stderr.read(10) == b"Your token"
        os.write(terminal, TOKEN.encode() + b"\n")
    assert login.returncode == 0 and os.read(terminal, 100) == b"\r\n"
    assert termios.tcgetattr(its_end)[3] & termios.ECHO
    os.close(terminal)
    os.close(its_end)


def test_a_certificate_is_checked(course, start):
    key, certificate = course.folder / "key.pem", course.folder / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
                    "-subj", "/CN=stand-in", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out",
                    certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    site = with_one_student(course, start(Moodle, due=DUE, tls=tls))
    assert "SSL_CERT_FILE" in course.pull(expect=2)
    assert not site.requests
    course.environment["SSL_CERT_FILE"] = str(certificate)
    assert "1 attempt" in course.pull()

    site.address = site.address.replace("127.0.0.1", "localhost")
    course.assign(site)
    assert "certificate" in course.pull(expect=2)


def test_plain_http_stays_on_this_machine(course, start):
    # If the check failed, the request would go to this proxy, and no further.
    proxy = start(Server, lambda request: Reply(b"", 404))
    course.environment |= {"http_proxy": proxy.root, "no_proxy": "", "NO_PROXY": ""}
    site = with_one_student(course, start(Moodle, due=DUE))
    site.inject(site.is_download, Reply(b"", 302, {"Location": "http://files.invalid/twice.py"}))
    assert "not encrypted" in course.pull(expect=1)
    for host in ("moodle.invalid", "127.0.0.1.invalid", "localhost.invalid", "127.0.0.1@moodle.invalid"):
        site.address = f"http://{host}/mod/assign/view.php?id=1"
        course.assign(site)
        assert "lab1.yaml: site: " in course.pull(expect=2)
    assert not proxy.requests


@pytest.mark.parametrize("kind", [Moodle, Canvas])
def test_a_broken_site_is_an_error_and_changes_nothing(course, start, kind):
    site = with_one_student(course, start(kind, due=DUE))
    for reply in (Reply(b"<html>Down for maintenance</html>"), Reply(b"[" * 100000), Reply([1]), Reply(b"", 502),
                  Reply({"exception": "x", "errorcode": "x", "message": f"\x1b[2J {TOKEN}"}, 400)):
        site.failures.clear()
        site.inject(lambda request: True, reply, times=-1)
        printed = course.pull("--timeout", "1", expect=None)
        assert "\x1b" not in printed
        assert not (course.folder / "data").exists()


def test_a_silent_site_is_tried_again(course, start):
    site = with_one_student(course, start(Moodle, due=DUE))
    site.inject(site.is_download, HANG)
    assert "1 attempt" in course.pull("--timeout", "1")
    assert sum(map(site.is_download, site.requests)) == 2


def test_a_files_name_stays_in_its_folder(course, start):
    with_one_student(course, start(Canvas, due=DUE), {"../../../../../twice.py": RIGHT})
    course.pull()
    assert [file.parent.name for file in course.folder.rglob("twice.py")] == ["files"]


def test_a_program_finds_no_token(course, start):
    site = start(Moodle, due=DUE)
    course.assign(site)
    course.judge("login", site.root)
    [file] = (course.folder / "config/judge/tokens").iterdir()
    program = f"""import os
try:
    open({str(file)!r})
except OSError:
    if "JUDGE_SITE_TOKEN" not in os.environ:
        {RIGHT}"""
    user = site.add_student("Looks Around", "looks@example.org")
    site.hand_in(user, {"twice.py": program}, DUE)
    course.write("problems/twice/grading.yaml", f"readable: [{course.folder / 'config'}]\n")
    course.pull()
    course.push()
    assert site.given(user).points == 100
