"""A stand-in for Moodle 4.2, with its quirks. Its replies have the keys and types of a real one's."""
import dataclasses
import html
import itertools
import json
import re
import urllib.parse

from stand_in import TOKEN, Given, Reply, Site

COURSE, MODULE, ASSIGNMENT, CONTEXT, TEACHER = 2, 812, 7, 31, 3
LOGIN, PASSWORD = "teacher", "pass word&1"
SAVES = ("mod_assign_save_grade", "mod_assign_submit_grading_form")


class Refusal(Exception):
    def __init__(self, code, message="Refused"):
        self.reply = {"exception": "moodle_exception", "errorcode": code, "message": message}

    def of_script(self):
        """The form in which the scripts for tokens and files give it."""
        return {"error": self.reply["message"], "errorcode": self.reply["errorcode"], "stacktrace": None}


@dataclasses.dataclass
class Student:
    name: str
    email: str
    participant: int
    groups: list
    number: str = ""
    override: int = None  # 0 for no deadline.
    extension: int = 0
    state: str = ""
    is_enrolled: bool = True
    is_locked: bool = False
    overridden: float = None
    gradebook: float = None
    penalty: float = 0  # As Moodle 5 may take it off.


@dataclasses.dataclass
class Attempt:
    id: int
    status: str = "new"
    time: int = 1700000000
    files: dict = dataclasses.field(default_factory=dict)
    text: str = ""


@dataclasses.dataclass
class Grade:
    id: int
    time: int = 0
    points: float = -1
    comment: str = ""
    format: int = 1
    files: dict = dataclasses.field(default_factory=dict)


def nested(fields):
    """As PHP reads a form. A list becomes a dict."""
    whole = {}
    for name, value in fields:
        *path, last = re.findall(r"[^\[\]]+", name)
        part = whole
        for key in path:
            part = part.setdefault(key, {})
        part[last] = value
    return whole


def function_of(request):
    """Also where it is asked for in a batch."""
    return request.field("requests[0][function]") or request.field("wsfunction")


def calls(function):
    return lambda request: function_of(request) == function


class Moodle(Site):
    def __init__(self, due=0, teams=False, blind=False, tls=None, folder="", method=None,
                 feedback=("comments", "file"), **settings):
        super().__init__(tls=tls)
        self.folder = folder
        self.root += folder
        self.move_to(MODULE)
        self.method = method
        self.feedback = feedback
        self.settings = {"duedate": due or 0, "grade": 100, "teamsubmission": int(teams), "blindmarking": int(blind),
                         "revealidentities": 0, "markingworkflow": 0, "attemptreopenmethod": "none", "maxattempts": -1,
                         "preventsubmissionnotingroup": 0, "submissiondrafts": 0, **settings}
        self.students = {}
        self.groups = {}  # The ids, by name.
        self.group_overrides = {}
        self.teachers_groups = []
        self.attempts = {}  # By (user, group), one of which is 0.
        self.grades = {}  # By (user, attempt).
        self.stored = {}  # By the path of a file's address.
        self.drafts = {}
        self.ids = itertools.count(1)
        self.clock = itertools.count(1800000000)
        self.has_numbers = False  # Participants get theirs at the first download, or under blind marking.
        self.filtered_out = set()
        self.closed = set()  # Functions that the token's service lacks.
        self.largest_file = 0

    def move_to(self, module):
        """From now on it stands in for another assignment of the same site."""
        self.module = module
        self.address = f"{self.root}/mod/assign/view.php?id={module}"

    # What people do in the browser.

    def add_student(self, name, email, team=None, **details):
        user = 9001 + len(self.students)
        teams = [team] if isinstance(team, str) else team or []
        groups = [self.groups.setdefault(each, 501 + len(self.groups)) for each in teams]
        self.students[user] = Student(name, email, 501 + len(self.students), groups, **details)
        return user

    def hand_in(self, user, files, time, status="submitted", text=""):
        attempts = self.attempts_of(user)
        attempts[-1] = Attempt(attempts[-1].id, status, time, {name: each.encode() for name, each in files.items()},
                               text)
        self.add_members_rows(user)

    def reopen(self, user):
        self.attempts_of(user).append(Attempt(next(self.ids), "reopened"))
        self.add_members_rows(user)

    def extend(self, user, due):
        self.students[user].extension = due

    def reveal(self):
        self.settings["revealidentities"] = 1
        for user in self.students:
            self.update_gradebook(user)

    def release(self, user):
        self.students[user].state = "released"
        self.update_gradebook(user)

    def give_by_hand(self, user, points=None, comment=None, files=None):
        grade = self.grade_of(user, create=True)
        grade.points = grade.points if points is None else points
        grade.comment = grade.comment if comment is None else comment
        grade.files.update({name: each.encode() if isinstance(each, str) else each
                            for name, each in (files or {}).items()})
        grade.time = next(self.clock)
        self.update_gradebook(user)

    def given(self, user):
        grade = self.grade_of(user) or Grade(0)
        text = html.unescape(re.sub("</?p>", "", grade.comment).replace("<br>", "\n"))
        return Given(None if grade.points < 0 else grade.points, [text] if text else [], dict(grade.files))

    def is_download(self, request):
        return "/assignsubmission_file/" in request.path

    def is_change(self, request):
        return self.is_save(request) or request.path.endswith("/upload.php")

    def is_save(self, request):
        return function_of(request) in SAVES

    # The record.

    @property
    def is_blind(self):
        return self.settings["blindmarking"] > self.settings["revealidentities"]

    def author_of(self, user):
        groups = self.students[user].groups
        return (0, groups[0] if len(groups) == 1 else 0) if self.settings["teamsubmission"] else (user, 0)

    def attempts_of(self, user):
        """Even a look at them makes the first."""
        return self.attempts.setdefault(self.author_of(user), [Attempt(next(self.ids))])

    def add_members_rows(self, user):
        if self.settings["teamsubmission"]:
            for member in self.students:
                if self.author_of(member) == self.author_of(user):
                    self.attempts[member, 0] = [Attempt(next(self.ids), each.status) for each in self.attempts_of(user)]

    def grade_of(self, user, attempt=None, create=False):
        key = user, len(self.attempts_of(user)) - 1 if attempt is None else attempt
        return self.grades.setdefault(key, Grade(next(self.ids))) if create else self.grades.get(key)

    def is_marked(self, user):
        return bool(self.grade_of(user)) and self.grade_of(user).points >= 0

    def is_held_back(self, user):
        return self.settings["markingworkflow"] and self.students[user].state != "released"

    def update_gradebook(self, user):
        student = self.students[user]
        if not self.is_blind and not student.is_locked:
            is_shown = self.is_marked(user) and not self.is_held_back(user)
            student.gradebook = self.grade_of(user).points - student.penalty if is_shown else None

    def due_for(self, groups, override=None):
        dues = [override, *map(self.group_overrides.get, groups), self.settings["duedate"]]
        return next(due for due in dues if due is not None)

    # The parts of replies.

    def file_area(self, component, area, item, files):
        listed = []
        for name, content in sorted(files.items()):
            path = f"/webservice/pluginfile.php/{CONTEXT}/{component}/{area}/{item}/{name}"
            self.stored[path] = content
            folder, _, last = f"/{name}".rpartition("/")
            listed.append({"filename": last, "filepath": folder + "/", "filesize": len(content),
                           "fileurl": self.root + urllib.parse.quote(path), "timemodified": 1700000000,
                           "mimetype": "text/plain", "isexternalfile": False})
        return [{"area": area, "files": listed}]

    def submission_row(self, author, number):
        attempt = self.attempts[author][number]
        return {"id": attempt.id, "userid": author[0], "attemptnumber": number, "timecreated": 1700000000,
                "timemodified": attempt.time, "timestarted": None, "status": attempt.status, "groupid": author[1],
                "plugins": [
                    {"type": "onlinetext", "name": "Online text",
                     "fileareas": [{"area": "submissions_onlinetext", "files": []}],
                     "editorfields": [{"name": "onlinetext", "description": "", "text": attempt.text, "format": 1}]},
                    {"type": "file", "name": "File submissions", "fileareas": self.file_area(
                        "assignsubmission_file", "submission_files", attempt.id, attempt.files)},
                    {"type": "comments", "name": "Submission comments"}]}

    def grade_row(self, user, number):
        grade = self.grades[user, number]
        return {"id": grade.id, "userid": user, "attemptnumber": number, "timecreated": 1700000000,
                "timemodified": grade.time, "grader": TEACHER, "grade": f"{grade.points:.5f}"}

    def feedback_plugins(self, grade, arguments):
        # Unless told not to, Moodle tidies the text and gives embedded files their addresses.
        text = grade.comment if arguments["raw"] else grade.comment.replace("<br>", "<br />")
        text = text.replace("@@PLUGINFILE@@", self.root) if arguments["fileurl"] else text
        plugins = [{"type": "comments", "name": "Feedback comments", "fileareas": [{"area": "feedback", "files": []}],
                    "editorfields": [{"name": "comments", "description": "", "text": text, "format": 0}]},
                   {"type": "file", "name": "Feedback files",
                    "fileareas": self.file_area("assignfeedback_file", "feedback_files", grade.id, grade.files)}]
        return [each for each in plugins if each["type"] in self.feedback]

    @staticmethod
    def listing(key, rows):
        if not rows:
            return {"assignments": [], "warnings": [{"item": "assignment", "itemid": ASSIGNMENT, "warningcode": "3",
                                                     "message": "None found"}]}
        return {"assignments": [{"assignmentid": ASSIGNMENT, key: rows}], "warnings": []}

    # The web services.

    def core_webservice_get_site_info(self, arguments):
        return {"sitename": "Stand-in", "username": LOGIN, "fullname": "Editing Teacher", "userid": TEACHER}

    def core_course_get_course_module(self, arguments):
        if int(arguments["cmid"]) != self.module:
            raise Refusal("invalidrecord", "Can't find data record in database.")
        return {"cm": {"id": self.module, "course": COURSE, "name": "Lab 1", "modname": "assign", "groupmode": 0,
                       "instance": ASSIGNMENT, "advancedgrading": [{"area": "submissions", "method": self.method}]},
                "warnings": []}

    def core_course_get_courses_by_field(self, arguments):
        return {"courses": [{"id": COURSE, "maxbytes": self.largest_file}], "warnings": []}

    def core_calendar_get_calendar_events(self, arguments):
        event = {"id": 1, "courseid": COURSE, "groupid": None, "modulename": "assign", "instance": ASSIGNMENT,
                 "eventtype": "due", "timestart": self.settings["duedate"]}
        return {"events": [event] if event["timestart"] else [], "warnings": []}

    def mod_assign_get_assignments(self, arguments):
        enabled = {"assignsubmission": ("file", "comments"), "assignfeedback": self.feedback}
        configs = [{"plugin": plugin, "subtype": kind, "name": "enabled", "value": "1"}
                   for kind, plugins in enabled.items() for plugin in plugins]
        ours = {"id": ASSIGNMENT, "cmid": self.module, "course": COURSE, "name": "Lab 1", **self.settings,
                "duedate": self.due_for(self.teachers_groups), "configs": configs, "intro": "<p>Double it.</p>"}
        other = {**ours, "id": MODULE, "cmid": ASSIGNMENT, "name": "Another", "grade": 7}
        return {"courses": [{"id": COURSE, "assignments": [other, ours]}], "warnings": []}

    def mod_assign_list_participants(self, arguments):
        rows = []
        names = {group: name for name, group in self.groups.items()}
        for user, student in self.students.items():
            row = {"id": user, "fullname": student.name, "email": student.email, "recordid": -1}
            if self.is_blind:  # As a manager is told.
                row = {"id": user, "fullname": f"Participant {student.participant} ({student.name})",
                       "recordid": student.participant if self.has_numbers else -1}
            if group := self.author_of(user)[1]:
                if arguments["raw"] and "<" in names[group]:
                    raise Refusal("invalidresponse", "Invalid response value detected")
                row.update(groupid=group, groupname=html.escape(names[group]))
            if student.is_enrolled:
                rows.append(row)
        self.has_numbers |= self.is_blind
        return rows

    def mod_assign_get_user_mappings(self, arguments):
        return self.listing("mappings", [{"id": each.participant, "userid": user}
                                         for user, each in self.students.items() if self.has_numbers])

    def mod_assign_get_user_flags(self, arguments):
        return self.listing("userflags", [
            {"id": user, "userid": user, "locked": 0, "mailed": 0, "extensionduedate": each.extension,
             "workflowstate": each.state, "allocatedmarker": 0}
            for user, each in self.students.items() if each.extension or each.state])

    def mod_assign_get_participant(self, arguments):
        user = int(arguments["userid"])
        if user in self.filtered_out:
            raise Refusal("userisfilteredout", "error/userisfilteredout")
        student = self.students[user]
        return {"id": user, "fullname": student.name, "grantedextension": bool(student.extension),
                "duedate": self.due_for(student.groups, student.override), "cutoffdate": 0}

    def mod_assign_get_submissions(self, arguments):
        return self.listing("submissions", [self.submission_row(author, len(attempts) - 1)
                                            for author, attempts in self.attempts.items()])

    def mod_assign_get_grades(self, arguments):
        """It needs the student's own row of submissions, even in a team."""
        return self.listing("grades", [
            self.grade_row(user, number) for (user, number), grade in self.grades.items()
            if len(self.attempts.get((user, 0), [])) == number + 1 and grade.time >= int(arguments.get("since", 0))])

    def mod_assign_get_submission_status(self, arguments):
        user = int(arguments["userid"])
        student, latest, grade = self.students[user], len(self.attempts_of(user)) - 1, self.grade_of(user)
        state = student.state or "notmarked" if self.settings["markingworkflow"] else "notgraded"
        last = {"locked": False, "graded": self.is_marked(user), "gradingstatus": state}
        if (user, 0) in self.attempts:
            last["submission"] = self.submission_row((user, 0), len(self.attempts[user, 0]) - 1)
        if self.settings["teamsubmission"]:
            last["teamsubmission"] = self.submission_row(self.author_of(user), latest)
        status = {"lastattempt": last, "warnings": []}
        # It is what the student would be shown.
        if student.gradebook is not None or (grade and (grade.comment or grade.files) and not self.is_held_back(user)):
            status["feedback"] = {"gradefordisplay": None, "gradeddate": None}
            if grade:
                status["feedback"].update(grade=self.grade_row(user, latest),
                                          plugins=self.feedback_plugins(grade, arguments))
        for number in reversed(range(latest)):
            earlier = {"attemptnumber": number, "submission": self.submission_row(self.author_of(user), number)}
            if grade := self.grade_of(user, number):
                earlier.update(grade=self.grade_row(user, number),
                               feedbackplugins=self.feedback_plugins(grade, arguments))
            status.setdefault("previousattempts", []).append(earlier)
        return status

    def gradereport_user_get_grade_items(self, arguments):
        student = self.students[int(arguments["userid"])]
        is_overridden = student.overridden is not None
        ours = {"itemmodule": "assign", "iteminstance": ASSIGNMENT, "itemnumber": 0, "locked": False,
                "graderaw": student.overridden if is_overridden else student.gradebook,
                "gradeislocked": student.is_locked, "gradeisoverridden": is_overridden}
        total = {**ours, "itemmodule": None, "itemnumber": None, "gradeislocked": True}
        return {"usergrades": [{"userfullname": student.name, "useridnumber": student.number,
                                "gradeitems": [total, ours]}], "warnings": []}

    def mod_assign_save_grade(self, arguments):
        """It answers alike whether or not it keeps the mark."""
        user, data = int(arguments["userid"]), arguments.get("plugindata", {})
        assert (arguments["applytoall"], arguments["addattempt"]) == ("0", "0")
        latest = len(self.attempts_of(user)) - 1
        number = latest if arguments["attemptnumber"] == "-1" else int(arguments["attemptnumber"])
        student, grade = self.students[user], self.grade_of(user, number, create=True)
        is_open = not student.is_locked and student.overridden is None
        if is_open:
            student.state = arguments["workflowstate"]
        self.save_feedback(grade, data)
        points = -1 if self.method else float(arguments["grade"])
        if is_open and (points == -1 or 0 <= points <= self.settings["grade"]):
            grade.points, grade.time = points, next(self.clock)
            if number == latest:
                self.update_gradebook(user)
                if self.settings["attemptreopenmethod"] == "untilpass" and points < self.settings["grade"]:
                    self.reopen(user)

    def save_feedback(self, grade, data):
        editor = data.get("assignfeedbackcomments_editor")
        if "comments" in self.feedback and grade.comment != (editor["text"] if editor else ""):
            if not editor:
                raise Refusal("dmlwriteexception", "Error writing to database")
            grade.comment, grade.format = editor["text"], int(editor["format"])
        if "file" in self.feedback and "files_filemanager" in data:
            draft = self.drafts.get(int(data["files_filemanager"]), {})
            grade.files = {name: content for name, content in draft.items() if not 0 < self.largest_file < len(content)}

    def mod_assign_submit_grading_form(self, arguments):
        """What it is not given is as the form would show it."""
        form = dict(urllib.parse.parse_qsl(json.loads(arguments["jsonformdata"])))
        grade = self.grade_of(int(arguments["userid"]), int(form["attemptnumber"]), create=True)
        editor = {"text": grade.comment, "format": grade.format}
        self.mod_assign_save_grade({"userid": arguments["userid"], "workflowstate": "", "applytoall": "1",
                                    "addattempt": "0", "plugindata": {"assignfeedbackcomments_editor": editor}, **form})
        return []

    def tool_mobile_call_external_functions(self, arguments):
        responses = []
        for each in arguments["requests"].values():
            try:
                data = self.call(each["function"], json.loads(each["arguments"]), each, "setting")
                responses.append({"error": False, "data": json.dumps(data)})
            except Refusal as refusal:
                responses.append({"error": True, "exception": json.dumps(refusal.reply)})
                break
        return {"responses": responses}

    def call(self, function, arguments, settings, prefix):
        if function in self.closed:
            raise Refusal("accessexception", "Access control exception")
        named = [arguments.get("assignid"), arguments.get("assignmentid"), *arguments.get("assignmentids", {}).values()]
        assert all(int(each) == ASSIGNMENT for each in named if each)
        return getattr(self, function)({**arguments, "raw": settings.get(prefix + "raw") == "1",
                                        "fileurl": settings.get(prefix + "fileurl") != "0"})

    # The scripts.

    def answer(self, request):
        path = request.path.removeprefix(self.folder)
        is_service = path == "/webservice/rest/server.php"
        try:
            if path == "/login/token.php":
                return self.log_in(request)
            if not path.startswith("/webservice/"):
                return Reply(b"<h1>Not Found</h1>", 404)
            if request.field("wstoken" if is_service else "token") != TOKEN:
                raise Refusal("invalidtoken", "Invalid token - token not found")
            if is_service:
                arguments = nested(request.fields)
                return Reply(self.call(arguments["wsfunction"], arguments, arguments, "moodlewssetting"))
            return self.upload(request) if path == "/webservice/upload.php" else self.download(path)
        except Refusal as refusal:
            return Reply(refusal.reply if is_service else refusal.of_script())

    def log_in(self, request):
        if request.field("username") is None:
            raise Refusal("missingparam", "A required parameter (username) was missing")
        assert request.field("service") == "moodle_mobile_app"
        if (request.field("username"), request.field("password")) != (LOGIN, PASSWORD):
            raise Refusal("invalidlogin", "Invalid login, please try again")
        return Reply({"token": TOKEN, "privatetoken": None})

    def upload(self, request):
        item = int(request.field("itemid")) or next(self.ids)
        draft = self.drafts.setdefault(item, {})
        (name, content), = request.files.values()
        path = request.field("filepath")[1:] + name
        if path in draft:
            return Reply([{"filename": name, "errortype": "filenameexist", "error": "File name already exists"}])
        draft[path] = content
        return Reply([{"component": "user", "filearea": "draft", "filename": name, "itemid": item}])

    def download(self, path):
        if path not in self.stored:
            return Reply(Refusal("filenotfound", "Sorry, the requested file could not be found").of_script(), 404)
        kind = "application/json" if path.endswith(".json") else "text/plain"
        return Reply(self.stored[path], headers={"Content-Type": kind, "Content-Disposition": "attachment"})
