"""A stand-in for Canvas, written from what its source does. No live site was at hand to compare it with."""
import dataclasses
import html
import itertools
import math
import os
import re
import time
import urllib.parse

from stand_in import TOKEN, Given, Reply, Server, Site

TEACHER = 7
GROUP_SET = 55
COURSE = "/api/v1/courses/12"
ASSIGNMENT = COURSE + "/assignments/345"
SUBMISSION = ASSIGNMENT + r"/submissions/(\d+)"

THROTTLED = Reply(b"403 Forbidden (Rate Limit Exceeded)\n", 403, {"X-Rate-Limit-Remaining": "0.0"})
NOT_FOUND = Reply({"errors": [{"message": "The specified resource does not exist."}]}, 404)
NOT_ALLOWED = Reply({"status": "unauthorized", "errors": [{"message": "user not authorized to perform that action"}]},
                    401)
BAD_TOKEN = Reply({"errors": [{"message": "Invalid access token."}]}, 401,
                  {"WWW-Authenticate": 'Bearer realm="canvas-lms"'})


def iso(seconds):
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def values(request, name):
    return [value for key, value in request.fields if key == name]


def without_tags(text):
    return html.unescape(re.sub(r"<[A-Za-z/][^>]*>", "", text))


@dataclasses.dataclass
class Comment:
    id: int
    author: int
    text: str
    files: list = dataclasses.field(default_factory=list)
    attempt: int = None
    copies: int = None  # What the copies of a group's comment share.
    edited: bool = False


@dataclasses.dataclass
class Student:
    """A user, their enrolment and their submission."""
    id: int
    name: str
    email: str
    submission: int
    anonymous_id: str
    group: str = None
    state: str = "active"
    is_test_student: bool = False
    is_assigned: bool = True
    due: int = None
    period: int = None
    attempts: list = dataclasses.field(default_factory=list)
    entered: float = None
    grader: int = None
    excused: bool = None
    status: str = None
    seconds_late_override: int = None
    comments: list = dataclasses.field(default_factory=list)


class Canvas(Site):
    """Files lie on a second host, `storage`, which must never see the token."""

    def __init__(self, due=None, teams=False, blind=False, tls=None, page_size=100, html_comments=True, **settings):
        super().__init__(tls=tls)
        self.address = self.root + "/courses/12/assignments/345"
        self.storage = Server(self.answer_storage)
        self.page_size = page_size
        self.html_comments = html_comments
        self.upload_redirects = True  # Or else it answers with 201, as Instructure's own file service does.
        self.late_percent = None  # For each day. None if the course has no late policy.
        self.closed_periods = []
        self.students = {}
        self.groups = {}
        self.files = {}
        self.names_taken = {}
        self.ids = itertools.count(90001)
        self.due = due
        self.settings = {
            "name": "Lab 1", "points_possible": 100.0, "grading_type": "points", "published": True,
            "group_category_id": GROUP_SET if teams else None, "grade_group_students_individually": False,
            "anonymous_grading": blind, "anonymize_students": blind, "post_manually": blind, "moderated_grading": False,
            "submission_types": ["online_upload"], "description": "<p>Twice.</p>", **settings}

    def close(self):
        self.storage.close()
        super().close()
        assert not any(request.holds(TOKEN) for request in self.storage.requests)

    # What people do in the browser.

    def add_student(self, name, email, team=None, **facts):
        user = 4021 + len(self.students)
        anonymous_id = "".join("qZ7xKw3Rt9"[int(digit)] for digit in f"{user * 7919 % 100000:05}")
        self.students[user] = Student(user, name, email, next(self.ids), anonymous_id, due=self.due, **facts)
        self.join(user, team)
        return user

    def join(self, user, team):
        self.students[user].group = team
        if team and team not in self.groups:
            self.groups[team] = next(self.ids)

    def group_of(self, student):
        is_grouped = student.group and self.settings["group_category_id"]
        return [each for each in self.students.values() if each.group == student.group] if is_grouped else [student]

    def hand_in(self, user, files, time):
        owner = self.students[user].group or user
        self.submit(user, time, submission_type="online_upload",
                    files=[self.store(self.unused_name(owner, name), name, text.encode())
                           for name, text in files.items()])

    def submit(self, user, time, **attempt):
        for member in self.group_of(self.students[user]):
            member.attempts.append({"time": time, **attempt})
            member.status = member.seconds_late_override = None

    def unused_name(self, owner, name):
        taken = self.names_taken.setdefault(owner, set())
        stem, extension = os.path.splitext(name)
        suffixes = ["", *(f"-{n}" for n in range(1, 8)), f"-{len(taken):08x}-1f2e-4d3c-8b4a-596877a6b5c4"]
        shown = next(stem + suffix + extension for suffix in suffixes if stem + suffix + extension not in taken)
        taken.add(shown)
        return shown

    def store(self, shown, name, content, owner=None):
        number = next(self.ids)
        self.files[number] = {"shown": shown, "name": name, "content": content, "owner": owner, "pending": False}
        return number

    def extend(self, user, due):
        self.students[user].due = due

    def reveal(self):
        self.settings["anonymize_students"] = False

    def give_by_hand(self, user, points=None, comment=None, files=None):
        student = self.students[user]
        if points is not None:
            self.grade(student, points)
        if comment or files:
            self.add_comment(student, html.escape(comment or "Please see attached files."),
                             [self.store(name, name, content if isinstance(content, bytes) else content.encode())
                              for name, content in (files or {}).items()], to_group=self.marks_as_one())

    def apply_missing_policy(self):
        for student in self.students.values():
            if not student.attempts and student.entered is None and not student.excused:
                student.entered, student.status = 0.0, "missing"

    def given(self, user):
        student = self.students[user]
        shown = (lambda text: without_tags(text.replace(" <br>", "\n"))) if self.html_comments else str
        return Given(self.score_of(student), [shown(each.text) for each in student.comments],
                     {self.files[number]["shown"]: self.files[number]["content"]
                      for each in student.comments for number in each.files})

    def is_download(self, request):
        found = re.fullmatch(r"/files/(\d+)/download", request.path)
        return bool(found) and self.files[int(found[1])]["owner"] is None

    def is_change(self, request):
        return request.method != "GET"

    def is_save(self, request):
        return request.field("submission[posted_grade]") is not None

    def is_comment(self, request):
        return request.field("comment[text_comment]") is not None

    # Canvas's rules.

    def marks_as_one(self):
        return not self.settings["grade_group_students_individually"]

    def reached_by(self, student):
        return self.group_of(student) if self.marks_as_one() else [student]

    def seconds_late(self, student):
        if student.status == "late":
            return student.seconds_late_override or 0
        handed_in = student.attempts[-1]["time"] if student.attempts else int(time.time())
        return max(0, handed_in - student.due) if student.due else 0

    def is_late(self, student):
        if student.excused or student.status:
            return student.status == "late"
        return bool(student.attempts) and self.seconds_late(student) > 0

    def deducted(self, student):
        if not self.is_late(student) or student.entered is None:
            return None
        share = (self.late_percent or 0) / 100 * math.ceil(self.seconds_late(student) / 86400)
        return round(min(student.entered, share * self.settings["points_possible"]), 2)

    def score_of(self, student):
        return None if student.entered is None else student.entered - (self.deducted(student) or 0)

    def grade(self, student, points):
        for member in self.reached_by(student):
            if member is student or not member.excused:
                member.entered, member.grader, member.excused = float(points), TEACHER, False

    def add_comment(self, student, text, files=(), author=TEACHER, attempt=None, to_group=False):
        copies = next(self.ids) if to_group else None
        for member in self.group_of(student) if to_group else [student]:
            if attempt and attempt > max(1, len(member.attempts)):
                return Reply({"errors": {"attempt": [{"message": "must not be larger than number of attempts"}]}}, 400)
            member.comments.append(Comment(next(self.ids), author, text.strip(), list(files), attempt, copies))
        return None

    # What it sends.

    def file_json(self, number):
        file = self.files[number]
        return {"id": number, "display_name": file["shown"], "filename": urllib.parse.quote_plus(file["name"]),
                "size": len(file["content"]), "content-type": "text/plain", "locked": False, "thumbnail_url": None,
                "url": f"{self.root}/files/{number}/download?download_frd=1&verifier={len(self.requests)}",
                "preview_url": "/api/v1/canvadoc_session?blob=" + "x" * 400}

    def comment_json(self, comment, is_html):
        is_hidden = self.settings["anonymize_students"] and comment.author in self.students
        return {"id": comment.id, "author_id": None if is_hidden else comment.author, "attempt": comment.attempt,
                "comment": without_tags(comment.text) if self.html_comments and not is_html else comment.text,
                "edited_at": iso(0) if comment.edited else None,
                **({"attachments": [self.file_json(each) for each in comment.files]} if comment.files else {})}

    def attempt_json(self, student, count, request):
        attempt = student.attempts[count - 1] if count else {}
        row = {"id": student.submission, "user_id": student.id, "assignment_id": 345, "attempt": count or None,
               "submitted_at": iso(attempt.get("time")), "submission_type": attempt.get("submission_type"),
               "body": attempt.get("body"), "url": attempt.get("url"), "cached_due_date": iso(student.due),
               "score": self.score_of(student), "entered_score": student.entered, "grader_id": student.grader,
               "points_deducted": self.deducted(student), "excused": student.excused, "late": self.is_late(student),
               "seconds_late": self.seconds_late(student), "late_policy_status": student.status,
               "custom_grade_status_id": None, "grading_period_id": student.period}
        if attempt.get("files"):
            row["attachments"] = [self.file_json(each) for each in attempt["files"]]
        wanted, unwanted = values(request, "response_fields[]"), values(request, "exclude_response_fields[]")
        row = {key: value for key, value in row.items() if (not wanted or key in wanted) and key not in unwanted}
        if request.field("anonymize_user_id"):
            row.pop("user_id", None)
            row["anonymous_id"] = student.anonymous_id
        return row

    def submission_json(self, student, request):
        row = self.attempt_json(student, len(student.attempts), request)
        included = values(request, "include[]")
        if "submission_history" in included:
            counts = range(1, len(student.attempts) + 1) or [0]
            row["submission_history"] = [self.attempt_json(student, count, request) for count in counts]
        for key in ["submission_comments"] + ["submission_html_comments"] * self.html_comments:
            if key in included:
                row[key] = [self.comment_json(each, "html" in key) for each in student.comments]
        return row

    def page(self, request, rows, to_json, under=None):
        size = min(int(request.field("per_page", 10)), self.page_size)
        number = int(request.field("page", 1))
        kept = [(name, value) for name, value in request.fields if name != "page"]
        links = {"current": number, **({"next": number + 1} if number * size < len(rows) else {}), "first": 1}
        header = ",".join(f'<{self.root}{request.path}?{urllib.parse.urlencode(kept + [("page", page)])}>; rel="{name}"'
                          for name, page in links.items())
        body = [to_json(each) for each in rows[(number - 1) * size:number * size]]
        return Reply({under: body} if under else body, headers={"Link": header})

    # Its routes.

    def answer(self, request):
        if request.path.startswith("/api/") and request.headers.get("authorization") != "Bearer " + TOKEN:
            return BAD_TOKEN
        for method, path, action in [
                ("GET", "/api/v1/users/self", lambda _: Reply({"id": TEACHER, "name": "Teacher"})),
                ("GET", COURSE + "/users", self.list_users),
                ("GET", COURSE + "/groups", self.list_groups),
                ("GET", COURSE + "/late_policy", self.show_late_policy),
                ("GET", COURSE + "/grading_periods", self.list_periods),
                ("GET", ASSIGNMENT, self.show_assignment),
                ("GET", ASSIGNMENT + "/submissions", self.list_submissions),
                ("GET", SUBMISSION, lambda _, user: Reply(self.submission_json(self.students[user], request))),
                ("PUT", SUBMISSION, self.update),
                ("DELETE", SUBMISSION + r"/comments/(\d+)", self.delete_comment),
                ("POST", SUBMISSION + "/comments/files", self.begin_upload),
                ("GET", r"/api/v1/files/(\d+)(?:/create_success)?", self.confirm_upload),
                ("GET", r"/files/(\d+)/download",
                 lambda _, number: Reply(b"", 302, {"Location": f"{self.storage.root}/{number}"}))]:
            found = request.method == method and re.fullmatch(path, request.path)
            if found:
                return action(request, *map(int, found.groups()))
        return NOT_FOUND

    def show_assignment(self, request):
        dues = [self.due]
        if request.field("override_assignment_dates") != "false":
            dues += [each.due for each in self.students.values()]
        return Reply({"id": 345, "due_at": None if None in dues else iso(max(dues)), **self.settings,
                      "in_closed_grading_period": any(each.period in self.closed_periods
                                                      for each in self.students.values())})

    def list_users(self, request):
        states = values(request, "enrollment_state[]") or ["active", "invited"]
        found = [each for each in self.students.values() if each.state in states and not each.is_test_student]
        return self.page(request, sorted(found, key=lambda each: each.name), lambda each: {
            "id": each.id, "name": each.name, "sortable_name": each.name, "sis_user_id": f"2025{each.id}",
            "integration_id": None, "login_id": each.email.split("@")[0], "email": each.email})

    def list_groups(self, request):
        def group_json(name):
            members = [each for each in self.students.values() if name is None or each.group == name]
            users = {"users": [{"id": each.id, "name": each.name} for each in members]}
            return {"id": self.groups.get(name, 1), "name": name or "Reading circle",
                    "group_category_id": GROUP_SET if name else GROUP_SET + 1,
                    **(users if "users" in values(request, "include[]") else {})}
        return self.page(request, [*self.groups, None], group_json)

    def show_late_policy(self, request):
        if self.late_percent is None:
            return NOT_FOUND
        return Reply({"late_policy": {"late_submission_deduction_enabled": self.late_percent > 0,
                                      "late_submission_deduction": self.late_percent}})

    def list_periods(self, request):
        return self.page(request, [1, 2], lambda each: {"id": str(each), "is_closed": each in self.closed_periods},
                         "grading_periods")

    def list_submissions(self, request):
        found = [each for each in self.students.values() if each.is_assigned and each.state in ("active", "invited")]
        return self.page(request, found, lambda each: self.submission_json(each, request))

    def update(self, request, user):
        student = self.students[user]
        grade, status = request.field("submission[posted_grade]"), request.field("submission[late_policy_status]")
        is_closed = student.period in self.closed_periods or self.settings["moderated_grading"]
        if not student.is_assigned or not self.settings["published"] or (grade and is_closed):
            return NOT_ALLOWED
        if grade:
            is_on_scale = self.settings["grading_type"] == "gpa_scale" and float(grade) == 4
            is_best = is_on_scale and not request.field("prefer_points_over_scheme")
            self.grade(student, self.settings["points_possible"] if is_best else grade)
        for member in self.reached_by(student) if status else []:
            member.status, member.excused = status, False
            member.seconds_late_override = int(request.field("submission[seconds_late_override]", 0))
        return self.comment_on(student, request) or Reply(self.submission_json(student, request))

    def comment_on(self, student, request):
        if not self.is_comment(request):
            return None
        files = [int(each) for each in values(request, "comment[file_ids][]")]
        if any(self.files[each]["owner"] != TEACHER or self.files[each]["pending"] for each in files):
            return NOT_ALLOWED
        if len(request.field("comment[text_comment]")) > 65535:
            return Reply({"errors": {"comment": [{"message": "is too long"}]}}, 400)
        return self.add_comment(student, request.field("comment[text_comment]"), files,
                                attempt=int(request.field("comment[attempt]", 0)) or None,
                                to_group=request.field("comment[group_comment]") == "true")

    def delete_comment(self, request, user, number):
        doomed = next((each for each in self.students[user].comments if each.id == number), None)
        if not doomed:
            return NOT_FOUND
        for student in self.students.values():
            student.comments = [each for each in student.comments
                                if each is not doomed and (not doomed.copies or each.copies != doomed.copies)]
        return Reply({"id": number})

    def begin_upload(self, request, user):
        number = self.store(request.field("name"), request.field("name"), b"", TEACHER)
        self.files[number]["pending"] = True
        return Reply({"upload_url": f"{self.storage.root}/upload?ticket={number}", "file_param": "file",
                      "upload_params": {"Policy": "signed+/=", "key": f"files/{number}"}})

    def confirm_upload(self, request, number):
        self.files[number]["pending"] = False
        return Reply(self.file_json(number))

    def answer_storage(self, request):
        if request.method == "GET":
            return Reply(self.files[int(request.path[1:])]["content"])
        number = int(request.field("ticket"))
        signed = {"ticket": str(number), "Policy": "signed+/=", "key": f"files/{number}"}
        if dict(request.fields) != signed or re.findall(rb'form-data; name="(\w+)"', request.body)[-1] != b"file":
            return Reply(b"<Error><Code>AccessDenied</Code></Error>", 403)
        self.files[number].update(content=request.files["file"][1], pending=self.upload_redirects)
        if self.upload_redirects:
            return Reply(b"", 303, {"Location": f"{self.root}/api/v1/files/{number}/create_success?uuid=u"})
        return Reply(self.file_json(number), 201, {"Location": f"{self.root}/api/v1/files/{number}"})
