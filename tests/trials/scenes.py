"""For each command that writes: a published site with work for it, and what must hold if it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass

from docstrata.core.disk import DRAFT

from support.project import Project, snapshot
from support.publishing import GUIDE, HOME, Remote, small_site

FOLDERS = "docs", "versioned_docs/version-1.0", "versioned_docs/version-2.0"
NOTES = [f"café notes/note {number}.md" for number in range(4)]
RELEASE = "versioned_docs/version-3.0/"


@dataclass(frozen=True)
class Scene:
    arguments: tuple[str, ...]
    edit: Callable[[Project], object]
    wholes: tuple[str, ...] = ("site/",)
    """Folders that must be all old or all new. Each other file must be so by itself."""
    refuses_repeat: str = ""
    """What it says when its work is done already, if that is an error."""


def lay_out(folder, dialect):
    """The project and its remote, side by side in the folder."""
    project = small_site(Project(folder / "my prôject"), dialect=dialect)
    project.write({f"{top}/{name}": f"# {name}\n\n{GUIDE}" for top in FOLDERS for name in NOTES})
    Remote(project.write({".gitignore": "site/\n", "versions.json": ["2.0", "1.0"]}))
    project.git("remote", "set-url", "origin", "../remote.git")
    project.run("publish", "--push")
    project.run("build")
    return project


def state_of(project):
    """The sources, the site and both copies of the branch."""
    files = {
        path: content
        for path, content in snapshot(project.root).items()
        if not path.startswith((".git/", ".cache/"))
    }
    for name, repository in (("local", project), ("remote", Project(project.root.parent / "remote.git"))):
        repository.git("fsck", "--connectivity-only")
        files[f"the {name} branch"] = repository.git("ls-tree", "-r", "gh-pages")
    return files


def check_whole(scene, state, before, after):
    state = {
        path: content for path, content in state.items() if DRAFT not in path and "/.adding-" not in path
    }
    for folder in scene.wholes:
        now, old, new = ({p: s[p] for p in s if p.startswith(folder)} for s in (state, before, after))
        assert now in (old, new), f"{folder} is neither the old one nor the new one"
    for path in state.keys() | before.keys():
        assert state.get(path) in (before.get(path), after.get(path)), f"{path} is damaged"


def _edit_notes(project):
    project.write({f"docs/{name}": project.read(f"docs/{name}").replace("beta", "gamma") for name in NOTES})


def _edit_and_delete(project):
    _edit_notes(project)
    project.write({f"{FOLDERS[2]}/{NOTES[0]}": None, f"{FOLDERS[1]}/new.md": "# New"}).commit()


def _misspell_links(project):
    page = HOME.replace("guide.md", "../Guide.md")
    project.write({f"{top}/{name}": page for top in FOLDERS for name in NOTES})


SCENES = {
    "build": Scene(("build",), _edit_and_delete),
    "publish": Scene(("publish", "--push"), _edit_and_delete),
    "links fix": Scene(("links", "fix", "--write"), _misspell_links),
    "backport": Scene(("backport", "--to", "all", "--write"), _edit_notes),
    "version add": Scene(
        ("version", "add", "3.0", "--title", "Three"), _edit_notes, ("site/", RELEASE), "already"
    ),
}
