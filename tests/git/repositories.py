"""A course whose students work in real git repositories."""
import contextlib
import http.server
import json
import os
import sqlite3
import subprocess
import threading
import time

from course import DAY, DUE, Course

HOUR = DAY // 24
RULES = "due: 2026-03-01 23:59\ntime_zone: UTC\nlate: {per_day: 10%, grace_minutes: 15, max_days: 3}\n"


def text_of(seconds):
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(seconds))


class Repository:
    def __init__(self, folder, environment, *flags):
        self.folder = folder
        self.environment = environment
        folder.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", *flags)

    def git(self, *arguments, at=DUE - HOUR, zone="+0000", given=None):
        dates = {f"GIT_{who}_DATE": f"@{int(at)} {zone}" for who in ("AUTHOR", "COMMITTER")}
        return subprocess.run(["git", "-c", "user.name=student", "-c", "user.email=student@example.org", *arguments],
                              cwd=self.folder, env={**self.environment, **dates}, input=given, check=True,
                              capture_output=True, timeout=60).stdout.decode().strip()

    def commit(self, files, at=DUE - HOUR, *flags, zone="+0000"):
        """`files` is by name, or the text of twice.py."""
        for name, text in ({"twice.py": files} if isinstance(files, str) else files).items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.git("add", "-Af")
        self.git("commit", "-q", "--allow-empty", "-m", self.folder.name, *flags, at=at, zone=zone)
        return self.git("rev-parse", "HEAD")

    def load(self, programs):
        """Many commits at once: by its time, the text of twice.py."""
        self.git("fast-import", "--quiet", given="".join(
            f"commit refs/heads/main\ncommitter s <s@example.org> {at} +0000\ndata 0\n"
            f"M 100644 inline twice.py\ndata <<END\n{text}END\n" for at, text in programs.items()).encode())

    def blob(self, text):
        return self.git("hash-object", "-w", "--stdin", given=text.encode())

    def tree(self, *entries):
        """Of (mode, name, id), whatever git would say to them."""
        raw = b"".join(f"{mode} {name}\0".encode() + bytes.fromhex(id) for mode, name, id in entries)
        return self.git("hash-object", "-w", "--literally", "-t", "tree", "--stdin", given=raw)

    def commit_tree(self, tree):
        self.git("update-ref", "HEAD", self.git("commit-tree", "-m", "made by hand", tree))


class GitCourse(Course):
    def __init__(self, folder):
        super().__init__(folder)
        self.write("gitconfig", "")
        self.environment = {name: value for name, value in self.environment.items()
                            if not name.startswith("GIT_") and not name.lower().endswith("_proxy")}
        self.environment.update(GIT_CONFIG_GLOBAL=str(folder / "gitconfig"), GIT_CONFIG_NOSYSTEM="1")

    def repository(self, name, *flags, under="class"):
        return Repository(self.folder / under / name, self.environment, *flags)

    def rule(self, rules=RULES, git="", problems="{twice: 10}"):
        self.write("lab1.yaml", f"problems: {problems}\n{rules}" + (f"git: '{git}'\n" if git else ""))

    def enrol(self, *logins):
        self.write("roster.csv", "login\n" + "\n".join(logins) + "\n")

    def fetch(self, **how):
        return self.pull("--roster", "roster.csv", **how)

    def grade(self, what="class", *flags, **how):
        self.said = self.judge("grade", what, "--assignment", "lab1.yaml", *flags, **how)
        return self.read_marks()

    def extend(self, due, *names):
        """As on the server."""
        with contextlib.closing(sqlite3.connect(self.folder / "data/judge.sqlite")) as record, record:
            record.executemany("INSERT INTO decisions SELECT NULL, id, 'extension', 'lab1', '', ?, '', 1, 0, NULL, "
                               "NULL FROM people WHERE name = ?", [(due, name) for name in names])

    def assert_needs_a_pull(self, *flags):
        said = self.judge("grade", "data", "--assignment", "lab1.yaml", *flags, expect=2)
        assert "pull again" in said
        return said

    def read_marks(self):
        """Returns the totals, and keeps the marks."""
        marks = json.loads((self.folder / "results/lab1/summary.json").read_text())["marks"]
        self.marks = {mark["student"]: mark for mark in marks}
        return {student: mark["total"] for student, mark in self.marks.items()}

    def commits(self, student):
        return [(each["commit"], each["students_word"]) for each in self.marks[student]["commits"]]


class Host(http.server.ThreadingHTTPServer):
    """git's own HTTP server for a folder, on loopback. `statuses` has, by repository, an answer in its place."""

    def __init__(self, folder, environment, authorization=None):
        super().__init__(("127.0.0.1", 0), HostHandler)
        self.environment = {**environment, "GIT_PROJECT_ROOT": str(folder), "GIT_HTTP_EXPORT_ALL": "1"}
        self.authorization = authorization
        self.statuses = {}
        self.asked = []
        self.packs = []
        self.before = lambda name: None
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *arguments):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A pull that was interrupted has hung up."""


class HostHandler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        path, _, query = self.path.partition("?")
        name = path.split("/")[1]
        host.asked.append(name)
        host.before(name)
        status = 401 if self.headers["Authorization"] != host.authorization else host.statuses.get(name)
        head, body = "WWW-Authenticate: Basic realm=git", b""
        if status is None:
            request = {"REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query,
                       "CONTENT_TYPE": self.headers["Content-Type"] or "",
                       "HTTP_CONTENT_ENCODING": self.headers["Content-Encoding"] or "",
                       "GIT_PROTOCOL": self.headers["Git-Protocol"] or ""}
            answer = subprocess.run(["git", "http-backend"], env={**host.environment, **request}, capture_output=True,
                                    input=self.rfile.read(int(self.headers["Content-Length"] or 0)), timeout=60)
            raw_head, _, body = answer.stdout.partition(b"\r\n\r\n")
            head = raw_head.decode()
            status = 404 if "Status: 404" in head else 200
            host.packs += [name] if b"packfile\n" in body else []
        self.wfile.write(f"HTTP/1.0 {status} -\r\n{head}\r\n\r\n".encode() + body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def bytes_under(folder):
    return b"".join(path.read_bytes() + os.fsencode(path) for path in folder.rglob("*") if path.is_file())
