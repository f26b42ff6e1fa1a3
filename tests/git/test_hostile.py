"""A repository is a student's input. Each trap, if it worked, would make a file in the test's folder or earn marks."""
import os
import shutil

from course import DAY, DUE, HALF, RIGHT, WRONG


def add_settings(course, sprung):
    repository = course.repository("settings")
    repository.commit({"twice.py": HALF, ".gitattributes": "* filter=trap export-ignore diff=trap\n"})
    own = repository.folder / ".git"
    trap = own / "trap"
    trap.write_text(f"#!/bin/sh\ntouch '{sprung}'\n")
    trap.chmod(0o755)
    for hook in ("post-checkout", "reference-transaction", "post-index-change", "pre-auto-gc"):
        shutil.copy(trap, own / "hooks" / hook)
    (own / "more").write_text("this is no setting, and git stops if it reads it")
    with open(own / "config", "a") as config:
        config.write(f'[core]\nfsmonitor = {trap}\npager = {trap}\nalternateRefsCommand = {trap}\n[filter "trap"]\n'
                     f'smudge = {trap}\nclean = {trap}\n[uploadpack]\npackObjectsHook = {trap}\n'
                     '[include]\npath = more\n')


def add_false_histories(course, victim):
    repository = course.repository("replaces")
    repository.commit(HALF)
    late = repository.commit(RIGHT, DUE + 19 * DAY)
    repository.git("replace", late, repository.git("commit-tree", "-m", "in time", "HEAD^{tree}"))
    (repository.folder / ".git/info/grafts").write_text(late + "\n")

    for name in ("alternates", "linked-objects"):
        own = course.repository(name).folder / ".git"
        (own / "refs/heads/main").write_text(victim.git("rev-parse", "HEAD") + "\n")
    course.write("class/alternates/.git/objects/info/alternates", f"{victim.folder}/.git/objects\n")
    for part in (victim.folder / ".git/objects").glob("??"):
        (own / "objects" / part.name).symlink_to(part)
    course.write("class/gitfile/.git", f"gitdir: {victim.folder}/.git\n")
    (course.folder / "class/linked").symlink_to(victim.folder)

    repository = course.repository("promisor")
    repository.commit(RIGHT)
    blob = repository.git("rev-parse", "HEAD:twice.py")
    (repository.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (repository.folder / "twice.py").unlink()
    for key, value in (("remote.origin.url", str(victim.folder)), ("remote.origin.promisor", "true")):
        repository.git("config", key, value)


def add_trees(course, victim, sprung):
    def made(name, entries_of):
        repository = course.repository(name)
        repository.commit_tree(repository.tree(*entries_of(repository)))

    def nested(repository, depth, *names):
        tree = repository.tree()
        for _ in range(depth):
            tree = repository.tree(*[("40000", name, tree) for name in names])
        return [("40000", "top", tree)]

    made("link", lambda r: [("120000", "twice.py", r.blob(f"{victim.folder}/twice.py"))])
    made("climbs", lambda r: [("100644", "../" * 30 + str(sprung)[1:], r.blob("x"))])
    made("through-link", lambda r: [("120000", "a", r.blob(str(sprung.parent))),
                                    ("40000", "a", r.tree(("100644", sprung.name, r.blob("x"))))])
    made("deep", lambda r: nested(r, 33, "a"))
    made("bomb", lambda r: nested(r, 8, *"abcdefghij"))
    made("large", lambda r: [("100644", f"{n:03}", blob) for blob in [r.blob("x" * 2**20)] for n in range(257)])
    modules = f'[submodule "a"]\npath = a\nurl = {victim.folder}\n'
    made("submodule", lambda r: [("100644", ".gitmodules", r.blob(modules)),
                                 ("160000", "a", victim.git("rev-parse", "HEAD"))])


def test_nothing_in_a_repository_is_run_or_followed(course):
    sprung = course.folder / "sprung"
    victim = course.repository("victim")
    victim.commit(RIGHT)
    add_settings(course, sprung)
    add_false_histories(course, victim)
    add_trees(course, victim, sprung)
    course.rule()
    totals = {"victim": 10, "settings": 5, "replaces": 5, "link": 0, "submodule": 0, "linked": None,
              **dict.fromkeys(["promisor", "climbs", "through-link", "deep", "bomb", "large"])}
    borrowers = ["alternates", "linked-objects", "gitfile"]
    assert course.grade(expect=3) == {**totals, **dict.fromkeys(borrowers, 0)}
    for words in ("leads out of its folder", "has 'a' twice", "limit of 32 folders", "limit of 10000 files",
                  "limit of 256 MiB", "has a submodule", "borrows objects", "points to another folder"):
        assert words in course.said

    course.write("gitconfig", "[fetch]\nrecurseSubmodules = true\n")
    course.enrol(*sorted(os.listdir(course.folder / "class")))
    course.rule(git="class/{login}")
    course.fetch(expect=1)
    assert course.grade("data", expect=3) == {**totals, **dict.fromkeys(borrowers)}
    assert not sprung.exists()


def test_a_cell_of_the_roster_stays_a_name(course):
    for name in ("victim", "twin"):
        course.repository(name).commit(RIGHT)
    cells = {"victim": "victim", "climbs": "../class/victim", "option": "--help", "escapes": "%76ictim",
             "slash": "victim/", "dot": ".", "twin": "twin", "other twin": "Twin.git"}
    course.write("roster.csv", "name,My Repo\n" + "".join(f"{name},{cell}\n" for name, cell in cells.items()))
    course.rule(git="class/{my repo}")
    said = course.fetch(expect=1)
    assert said.count("cannot be a part of an address") == 5 and said.count("is also the address of") == 2
    assert course.grade("data", expect=3) == {**dict.fromkeys(cells), "victim": 10}


def test_a_program_cannot_read_the_kept_repositories(course):
    course.repository("reader").commit(
        f"import glob\nif glob.glob('{course.folder}/data/git/*/HEAD'):\n    {WRONG}{RIGHT}")
    course.write("judge.yaml", f"languages:\n  python3:\n    readable: ['{course.folder.parent}']\n")
    course.enrol("reader")
    course.rule(git="class/{login}")
    course.fetch()
    assert list((course.folder / "data/git").glob("*/HEAD"))
    assert course.grade("data") == {"reader": 10}
