"""Moodle's download, worksheet and feedback zip, with the files that a real Moodle wrote."""
import calendar
import csv
import os
import pathlib
import re
import shutil
import time
import zipfile

import pytest

FIXTURES = pathlib.Path(__file__).parent.parent / "fixtures/moodle"
RULES = "problems: {total: 50, again: 40}\ndue: 2026-07-01 23:59\ntime_zone: Europe/Lisbon\nlate: {per_day: 10%}\n"
ONE_DAY = "1 day late (handed in 2026-07-02 {}, due 2026-07-01 23:59): 10% off"
DATE = "%A, %d %B %Y, %I:%M %p"
GERMAN = {"Identifier": "ID", "Full name": "Vollständiger Name", "Email address": "E-Mail-Adresse",
          "Due date": "Fälligkeitsdatum", "Maximum Grade": "Bestwertung", ",Grade,": ",Bewertung,",
          "Grade can be changed": "Bewertung kann geändert werden", ",Group,": ",Gruppe,",
          "Last modified (submission)": "Zuletzt geändert (Abgabe)", "Feedback comments": "Feedback als Kommentar",
          "Last modified (grade)": "Zuletzt geändert (Bewertung)", "Participant ": "Teilnehmer/in", ",No,": ",Nein,",
          "Submitted for grading": "Zur Bewertung abgegeben", "Draft (not submitted)": "Entwurf (nicht abgegeben)",
          "Reopened": "Erneut geöffnet", "Extension granted until": "Verlängertes Abgabeende bis"}


def seconds(text, form="%Y-%m-%d %H:%M"):
    return calendar.timegm(time.strptime(text, form))


def in_german(sheet):
    def date(match):
        day = time.strptime(match[0], DATE)
        weekday = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag".split()[day.tm_wday]
        month = {7: "Juli", 12: "Dezember"}[day.tm_mon]
        return time.strftime(f"{weekday}, {day.tm_mday}. {month} %Y, %H:%M", day)

    for english, german in GERMAN.items():
        sheet = sheet.replace(english, german)
    sheet = re.sub(r"(?<=,)(\d+)\.(\d\d)(?=,)", r'"\1,\2"', sheet)
    return re.sub(r"\w+day, \d+ \w+ \d+, [\d:]+ [AP]M", date, sheet)


def read_by_moodle(date):
    """A server in UTC reads English, and makes 0 of the rest."""
    for form in DATE, "%Y-%m-%d %H:%M:%SZ":
        try:
            return seconds(date, form)
        except ValueError:
            pass
    return 0


class Lab:
    def __init__(self, course):
        self.course = course
        self.out = course.folder / "results/lab1"
        for problem in "total", "again":
            course.write(f"problems/{problem}/1.in", "2\n3 4\n")
            course.write(f"problems/{problem}/1.ans", "7\n")
        course.write("lab1.yaml", RULES)

    def take(self, case, download="download-folders.zip", sheet="worksheet.csv", edit=str, saved="2026-12-30 03:10"):
        shutil.copy(FIXTURES / case / download, self.course.folder / "download.zip")
        self.course.write("sheet.csv", edit((FIXTURES / case / sheet).read_text()))
        for name in "download.zip", "sheet.csv":
            os.utime(self.course.folder / name, (seconds(saved),) * 2)

    def run(self, *arguments):
        return self.course.judge(*arguments, "--assignment", "lab1.yaml")

    def grade(self, way="gradebook"):
        """Returns what the last command printed."""
        roster = ["--roster", "sheet.csv"] if "roster" in way else []
        gradebook = ["--gradebook", "sheet.csv"] if "gradebook" in way else []
        if "shards" in way:
            for shard in "12":
                self.run("grade", "download.zip", *roster, "--shard", f"{shard}/2", "--out", f"shards/{shard}")
            return self.run("merge", "shards", *gradebook)
        if "pull" in way:
            self.run("pull", "download.zip", *roster, "--data", "data")
            return self.run("grade", "data", *gradebook)
        return self.run("grade", "download.zip", *roster, *gradebook)

    def rows(self, name):
        with open(self.out / name, encoding="utf-8-sig", newline="") as sheet:
            english = {german.strip(","): word.strip(",") for word, german in GERMAN.items()}
            return [{english.get(key, key): cell for key, cell in row.items()} for row in csv.DictReader(sheet)]

    def totals(self):
        return {row["id"]: row["total"] for row in self.rows("grades.csv") if row["id"]}

    def upload(self, changed=None):
        """By participant, the marks and the comments that the form takes with its default settings. `changed` has
        when Moodle's grades last changed, in UTC."""
        changed = {number: seconds(when) for number, when in (changed or {}).items()}
        marks, comments = {}, {}
        for name in sorted(path.name for path in self.out.glob("gradebook*.csv")):
            for row in self.rows(name):
                number = int(re.search(r"\d+", row["Identifier"])[0])
                if changed.get(number, 0) > read_by_moodle(row["Last modified (grade)"]) + 60:
                    continue
                if row["Grade"]:
                    marks[number] = float(row["Grade"].replace(",", "."))
                    changed[number] = time.time()
                if "Feedback comments" in row:
                    comments[number] = row["Feedback comments"]
        return marks, comments

    def pages(self):
        """By the number that Moodle goes by, each page of feedback.zip."""
        with zipfile.ZipFile(self.out / "feedback.zip") as pages:
            found = {int(name.split("_")[1]): pages.read(name).decode() for name in pages.namelist()}
            assert len(found) == len(pages.namelist())
            return found

    def readers(self):
        return {number: re.search("<h1>Feedback for (.*)</h1>", page)[1] for number, page in self.pages().items()}


@pytest.fixture
def lab(course):
    return Lab(course)


@pytest.mark.parametrize("way, download, edit", [
    ("gradebook", "flat", str), ("roster", "folders", in_german), ("shards gradebook", "folders", str),
    ("pull gradebook", "folders", in_german), ("pull roster", "flat", str), ("pull roster gradebook", "folders", str)])
def test_a_teams_page_goes_by_its_groups_number(lab, way, download, edit):
    lab.take("clash", f"download-{download}.zip", edit=edit)
    assert "Moodle 4.1, which would take these teams' numbers for other students':\n  Team One" in lab.grade(way)
    assert lab.readers() == {61: "Team One", 62: "Team Two", 63: "Team Three"}
    if "gradebook" in way:
        assert lab.upload()[0] == {64: 20, 65: 20, 61: 11.11, 63: 11.11, 66: 0, 62: 0}


@pytest.mark.parametrize("way", ["roster gradebook", "shards roster", "pull roster"])
def test_no_participants_number_is_used_among_teams(lab, way):
    # Participant 4 is in a team with no work, and some group outside the download may have that number.
    idle = '"Participant 4",Idle,i@example.org,,Idlers,,20\n'
    lab.take("group", "download-flat.zip", edit=lambda sheet: sheet + idle)
    said = lab.grade(way)
    assert lab.readers() == {1: "Team Red", 2: "Team Blue", 3: "Équipe 3 AB"}
    assert "Idle: the download gives no group's number" in said and "Moodle 4.1" not in said


def test_folders_that_moodle_did_not_name_get_no_number_of_a_team_assignment(lab):
    lab.take("clash")
    lab.course.write("folders/Late Süßmann/total.py", "print(7)\n")
    for flags in ["--gradebook", "sheet.csv"], ["--roster", "sheet.csv"]:
        lab.run("grade", "folders", *flags)
        assert not (lab.out / "feedback.zip").exists()
    lab.run("pull", "folders", "--roster", "sheet.csv", "--data", "data")
    lab.run("grade", "data")
    assert not (lab.out / "feedback.zip").exists()


def test_a_team_shares_its_latest_deadline_but_not_a_members_own_mark(lab):
    extension = "late - Extension granted until: Saturday, 4 July 2026, 11:59 PM"
    lab.take("group", edit=lambda sheet: sheet.replace('late","Team Red', extension + '","Team Red', 1))
    lab.grade()
    assert lab.upload()[0][16] == 20
    lab.grade("pull roster")
    lab.course.write("marks.csv", "student,item,points,comment\ns1@example.invalid,total,10,Did not take part\n")
    lab.course.write("lab1.yaml", RULES + "marks: marks.csv\n")
    lab.run("grade", "data")
    assert (lab.totals()["14"], lab.totals()["16"]) == ("50", "90")
    assert "Did not take part" not in lab.pages()[1] and "scanf" in lab.pages()[1]


@pytest.mark.parametrize("way, edit", [("gradebook", in_german), ("shards roster gradebook", str),
                                       ("pull gradebook", str), ("pull roster gradebook", in_german)])
def test_overrides_count_and_a_locked_grade_and_a_typed_comment_stay(lab, way, edit):
    lab.take("edge", edit=edit)
    said = lab.grade(way)
    marks, comments = lab.upload()
    assert marks == {51: 100, 54: 100, 52: 55.56, 53: 90, **({49: 0} if "roster" in way else {})}
    assert comments[53] == ONE_DAY.format("10:00") and 52 not in comments
    assert f"{len(marks)} marks in" in said and re.search("Plain O.*: the grade is locked", said)
    assert "upload gradebook-comments.csv first" in said
    assert ("skips the marks of 1 student with no hand-in" in said) == ("roster" in way)


@pytest.mark.parametrize("way, edit", [("gradebook", str), ("roster", in_german), ("shards roster", str)])
def test_an_extension_counts(lab, way, edit):
    lab.take("lab1", "download-flat.zip", edit=edit)
    lab.grade(way)
    assert (lab.totals()["5"], lab.totals()["2"]) == ("90", "81")


def test_a_pull_keeps_a_deadline_until_a_worksheet_takes_it_back(lab):
    lab.take("lab1", "download-flat.zip")
    for way in "pull roster", "pull":
        lab.grade(way)
        assert lab.totals()["5"] == "90"
    lab.take("lab1", "download-flat.zip", edit=lambda sheet: re.sub(' - Extension[^"]*', "", sheet))
    lab.grade("pull roster")
    assert lab.totals()["5"] == "72"


def test_moodles_deadline_for_the_class_does_not_undo_a_later_one(lab):
    lab.take("edge", edit=lambda sheet: sheet.replace('PM",,,100.00,No', 'pm, or so",,,100.00,No'))
    lab.course.write("lab1.yaml", RULES.replace("07-01", "07-02"))
    assert "is graded without Moodle's deadline 'Wednesday, 1 July 2026, 11:59 pm, or so'" in lab.grade("roster")
    assert lab.totals()["53"] == "90"


def test_our_own_old_comment_goes(lab):
    lab.take("edge", sheet="worksheet-after-upload.csv")
    lab.grade()
    marks, comments = lab.upload({51: "2026-12-30 03:05"})
    assert (marks[51], comments[51], comments[53]) == (100, "", ONE_DAY.format("10:00")) and 52 not in comments
    assert not (lab.out / "gradebook-comments.csv").exists()


def test_only_comments_of_ours_are_replaced(lab):
    def typed(sheet):
        for old, new in [('10% off"', '10% off See me."'), ("=1+1 很好", "an editor's paragraph   "),
                         ("3:03 AM\",\n", '3:03 AM","   "\n'), ("-,-,\n", "-,-,Where were you?\n")]:
            sheet = sheet.replace("\r", "").replace(old, new)
        return sheet

    lab.take("lab1", "download-flat.zip", "worksheet-after-upload.csv", typed)
    lab.course.write("lab1.yaml", RULES + "manual: {style: 10}\nmarks: marks.csv\n")
    lab.course.write("marks.csv", "student,item,points,comment\n1,style,1,\n2,style,2,New\n3,style,3,\n5,style,5,\n"
                                  '4,style,4,"a<b, C:\\dir\\"\n')
    assert "Late Süßmann, Feedback comments: somebody has written there" in lab.grade()
    marks, comments = lab.upload()
    assert comments == {3: "", 4: "style: a&lt;b, C:\\dir&#92;"}
    assert marks == {1: 91, 2: 82.8, 3: 53, 4: 44, 5: 95}


@pytest.mark.parametrize("edit", [str, in_german])
def test_marks_pass_an_empty_grade_but_not_a_persons(lab, edit):
    lab.take("order", edit=edit)
    lab.grade()
    # The grading page and the feedback zip make a grade that is dated like the hand-in.
    assert lab.upload({68: "2026-07-02 12:05", 70: "2026-07-01 09:00"})[0] == {68: 90, 70: 55.56}
    assert lab.upload({68: "2026-12-30 03:11"})[0] == {70: 55.56}


@pytest.mark.parametrize("zone", ["time_zone: America/New_York\n", ""])
def test_a_second_upload_from_the_west_goes_in(lab, zone):
    lab.take("zone", sheet="worksheet-new-york.csv")
    lab.course.write("lab1.yaml", "problems: {total: 10, again: 40}\n" + zone)
    lab.grade()
    assert lab.upload({82: "2026-12-30 03:06", 84: "2026-12-30 03:06"})[0] == {82: 100, 84: 20}
    assert lab.upload({82: "2026-12-30 03:11", 84: "2026-12-30 03:06"})[0] == {84: 20}


@pytest.mark.parametrize("way", ["gradebook", "shards roster", "pull roster", "pull gradebook"])
def test_files_that_were_marked_as_on_time_do_not_get_a_later_uploads_time(lab, way):
    lab.take("order", sheet="worksheet-after-resubmission.csv")
    assert "download the work again or give 'handed_in':\n  Same Name" in lab.grade(way)
    assert (lab.totals()["70"], lab.totals()["68"]) == ("", "81")


@pytest.mark.parametrize("way", ["shards gradebook", "pull roster"])
def test_no_time_after_the_download_is_used(lab, way):
    lab.take("order", saved="2026-07-02 08:00")
    assert "Late Süßmann: is graded, but has changed in Moodle since the download" in lab.grade(way)
    assert (lab.totals()["68"], lab.totals()["70"]) == ("", "50")
    lab.take("order")
    lab.grade(way)
    assert lab.totals()["68"] == "81"


@pytest.mark.parametrize("way, edit", [("shards gradebook", str), ("roster gradebook", in_german),
                                       ("pull roster gradebook", str)])
def test_a_draft_is_named_and_a_reopened_attempt_gets_no_zero(lab, way, edit):
    lab.take("attempts", "download-flat.zip", edit=edit)
    assert len(re.findall("Plain O.*: is graded, but is a draft in Moodle", lab.grade(way))) == 1
    marks = lab.upload()[0]
    assert marks[56] == 100 and 59 not in marks
