"""`docstrata history` and `docstrata diff --format markdown`: which sections of two versions are the same."""

import json
import random
import re
import shutil

import pytest

from support import sections
from support.project import Project, snapshot


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return sections.write(Project(tmp_path_factory.mktemp("sections")))


def history(project, page):
    rows = project.findings("history", page, code=0)
    return [(row["title"], row["added"], row["changed"], row["removed"]) for row in rows]


def test_renamed_grouped_and_moved_sections_are_not_new(site):
    rows = history(site, "https://docs.example.org/1.0/api/#health")
    assert [row for row in rows if "response" not in row[0]] == [
        ("API", None, None, None),
        ("Batch events", "1.1", None, None),
        ("Health", None, None, None),
        ("User quota", None, "1.2", None),
        ("All accounts", None, "1.2", None),
        ("One of them", None, "1.2", None),
        ("Event stream", "2.0", None, None),
        ("Periodic dump", None, None, "2.0"),
        ("UsersTracker", None, None, None),
        ("UserTracker", None, None, None),
    ]
    assert rows[2] == ("Success response", "1.1", None, None)
    assert history(site, "docs/cluster.md")[:3] == [
        ("Cluster", "1.2", None, None),
        ("Nodes", "1.2", None, None),
        ("Metrics", None, None, None),
    ]


def test_a_setting_with_another_name_is_another_setting(site):
    lines = [line.split() for line in site.run("history", "settings").stdout.splitlines()]
    assert ["2.0", "-", "-", "service.placeholderUser"] in lines
    assert ["-", "-", "2.0", "service.placeholderName"] in lines
    assert ["-", "1.2", "-", "Limits"] in lines
    assert ["1.1", "-", "-", "pool.size"] in lines
    assert ["1.2", "-", "-", "Terms", "›", "Gang"] in lines
    assert "perhaps settings.md" in site.run("history", "setings.md", code=2).stderr


def test_a_row_that_moves_word_for_word_to_another_page_is_neither_removed_nor_new(project):
    def page(title, *rows):
        return (
            f"# {title}\n\n## Options\n\n{title} takes these.\n\n| Option | Effect |\n|---|---|\n"
            + "".join(rows)
        )

    push, branch, gone = (
        "| `--push` | Pushes |\n",
        "| `--branch NAME` | Commits there |\n",
        "| `--old WAY` | Sulks |\n",
    )
    other = "| `--key K` | Signs |\n"
    project.configure().write({"versioned_docs/version-1.0/publish.md": page("Publish", push, branch, gone)})
    project.write({"versioned_docs/version-1.0/more.md": page("More", other)})
    project.write({"docs/publish.md": page("Publish", push), "docs/more.md": page("More", other, branch)})
    notes = project.run("diff", "1.0", "next", "--format", "markdown").stdout
    assert "--old WAY" in notes and "--branch NAME" not in notes


def test_release_notes(site):
    notes = site.run("diff", "1.1", "2.0", "--format", "markdown").stdout
    assert "[Limits](https://docs.example.org/2.0/settings/?compare=1.1#limits)" in notes
    removed, changed, new, machines = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", notes).split("\n## ")[1:]
    assert re.findall("- (.*)", removed) == [
        *("API", "Periodic dump", "Settings", "service.placeholderName", "legacy.mode"),
        "Cron (the whole page)",
    ]
    assert "- Limits" in changed and "- Cluster\n    - Metrics" in changed and "Start" not in notes
    assert "- Event stream\n- Cluster (the whole page)" in new and "Success response" not in new
    assert "Running → Failed (fail)" in machines
    assert "older version first" in site.run("diff", "2.0", "1.1", "--format", "markdown", code=2).stderr


def marks(project):
    files = [json.loads(file.read_bytes()) for file in project.site.glob("_history/sections-*.json")]
    found = [section for file in files for page in file["pages"].values() for section in page]
    ages = {each["title"]: (each.get("since"), each.get("removed")) for each in found}
    return {title: age for title, age in ages.items() if any(age)}


def test_authors_correct_hide_and_turn_off_marks(project):
    since = {"settings#quotas": "0.9", "settings.md#pool.size": False, "api": False, "settings#typo": False}
    sections.write(project, since=since, versions={"1.2": {"hidden": True}})
    (finding,) = [each for each in project.findings("build", code=0) if each["rule"] == "since"]
    assert "settings#typo" in project.read("mkdocs.yml").splitlines()[finding["line"] - 1]
    assert marks(project) == {
        "Quotas": ("0.9", None),
        "Soft quotas": ("2.0", None),
        "Terms › Gang": ("2.0", None),
        "legacy.mode": (None, "2.0"),
        "service.placeholderName": (None, "2.0"),
        "service.placeholderUser": ("2.0", None),
        sections.ODD_TITLE.replace("`", ""): ("next", None),
    }
    sections.write(project, since=False).run("build")
    assert marks(project) == {}
    refusal = sections.write(project, since={"settings#quotas": 1.1}).run("build", code=2)
    assert "in quotes" in refusal.stderr


def test_random_edits_are_followed_and_the_cache_changes_nothing(project):
    """Each release adds, drops, renames, edits and moves sections. The test knows which is which."""
    chance = random.Random(7)

    def words(count):
        return " ".join("".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(count))

    def section(added):
        return {"title": words(3), "text": words(30), "added": added, "changed": None, "removed": None}

    pages = {name: [section(None) for _ in range(15)] for name in ("a", "b")}
    everything = [each for page in pages.values() for each in page]
    for name in ("1.0", "1.1", "1.2", "1.3", "next"):
        for own, other in (("a", "b"), ("b", "a")) if name != "1.0" else ():
            settled = [each for each in pages[own] if name not in each.values()]
            dropped, renamed, edited, moved = chance.sample(settled, 4)
            pages[own] = [each for each in pages[own] if each not in (dropped, moved)]
            dropped["removed"], moved["moved"] = name, name
            renamed.update(title=words(3), changed=name)
            edited.update(text=words(30), changed=name)
            everything.append(section(name))
            for page, each in ((own, everything[-1]), (other, moved)):
                pages[page].insert(chance.randrange(len(pages[page])), each)
        folder = "docs" if name == "next" else f"versioned_docs/version-{name}"
        for page, own in pages.items():
            text = "".join(f"## {each['title']}\n\n{each['text']}\n\n" for each in own)
            project.write({f"{folder}/{page}.md": f"# Page\n\n{text}"})
    project.configure()
    found = {row for page in pages for row in history(project, page)[1:]}
    assert found == {(each["title"], each["added"], each["changed"], each["removed"]) for each in everything}

    project.write({"docs/a.md": project.read("docs/a.md") + "## Late\n\nText.\n"}).run("build")
    warm = snapshot(project.site / "_history")
    shutil.rmtree(project.root / ".cache")
    project.run("build")
    assert snapshot(project.site / "_history") == warm
