"""Publishing to a branch, and listing versions. Like mike's deploys, the runs commit and do not push."""

from pathlib import Path

import peers
import yaml
from harness import Bench, Trial, edits, remove
from repository import commit_all, git, start_repository

from docstrata.core.settings import load_settings

FIRST, EDIT, LIST = "First publish", "Publish, one edit", "List the versions"
WITH_PLUGINS = "Publish all versions, with a hook and a plugin"
EDIT_WITH_PLUGINS = "Publish an edit, with a hook and a plugin"
FRESH_WITH_PLUGINS = "Publish an edit from a fresh clone, with a hook and a plugin"
PUBLISH = ["docstrata", "publish"]
HOOK = """\
def on_page_markdown(markdown, **_):
    return markdown.replace("{product}", "Benchmark")
"""


def run(bench: Bench) -> None:
    _without_plugins(bench)
    _with_plugins(bench)


def _without_plugins(bench: Bench) -> None:
    site = bench.copy("publish")
    docs = load_settings(site / "mkdocs.yml").docs_dir
    bench.measure(FIRST, "docstrata", [(site, PUBLISH)], before=lambda: _new_repository(site))
    bench.measure(EDIT, "docstrata", [(site, PUBLISH)], before=edits(docs))
    bench.measure(LIST, "docstrata", [(site, ["docstrata", "version", "list"])], runs=3 * bench.runs)
    if not bench.has("mike"):
        return

    deploys = [(folder, ["mike", "deploy", name]) for name, folder in bench.plain.items()]
    unreleased = deploys[0][0]
    tool = "mike, a deploy for each version"
    bench.measure(FIRST, tool, deploys, before=lambda: _new_repository(bench.folder / "plain"), runs=1)
    bench.measure(EDIT, "mike", deploys[:1], before=edits(unreleased / "docs"))
    bench.measure(LIST, "mike", [(unreleased, ["mike", "list"])], runs=3 * bench.runs)
    remove(*(folder / "site" for folder in bench.plain.values()))


def _with_plugins(bench: Bench) -> None:
    """The mkdocs dialect with a hook and mkdocs-redirects. Both tools' sources are committed."""
    site = peers.mkdocs_dialect(bench.plain, bench.folder / "publish-plugins")
    add_plugins(site)
    tools = [_trials("docstrata", site, [(Path(), PUBLISH)])]
    top = bench.folder / "publish-plugins-mike"
    if bench.has("mike"):
        for project in peers.plain_projects(bench.source, top).values():
            add_plugins(project)
        tools.append(_trials("mike", top, [(Path(name), ["mike", "deploy", name]) for name in bench.plain]))
    everything, edit, fresh = zip(*tools, strict=True)
    bench.measure_in_turn(WITH_PLUGINS, everything, runs=min(bench.runs, 3))
    bench.measure_in_turn(EDIT_WITH_PLUGINS, edit)
    bench.measure_in_turn(FRESH_WITH_PLUGINS, fresh)
    remove(*bench.folder.glob("publish-plugins*"))


def _trials(tool: str, top: Path, commands: list[tuple[Path, list[str]]]) -> tuple[Trial, Trial, Trial]:
    """`commands` publish all versions, each in a folder below `top`. The first alone publishes an edit."""
    folder, command = commands[0]
    clone = top.with_name(f"{top.name}-clone")
    edit_a_page = edits(top / folder / "docs")

    def start() -> None:
        remove(top / ".git", top / ".cache")
        commit_all(top, "Start")

    def edit() -> None:
        edit_a_page()
        commit_all(top, "Edit")

    def edit_and_clone() -> None:
        edit()
        remove(clone)
        git(top, "clone", "-q", "--depth=1", "--no-single-branch", top.as_uri(), clone)

    (top / ".gitignore").write_text("site/\n__pycache__/\n")
    return (
        Trial(tool, [(top / place, words) for place, words in commands], start),
        Trial(tool, [(top / folder, command)], edit),
        Trial(tool, [(clone / folder, command)], edit_and_clone),
    )


def add_plugins(project: Path) -> None:
    """The redirect leads off the site, as no page need be in every version."""
    redirects = {"redirects": {"redirect_maps": {"moved.md": "https://example.org/moved/"}}}
    config = peers.CONFIG | {"hooks": ["hook.py"], "plugins": ["search", redirects]}
    (project / "mkdocs.yml").write_text(yaml.safe_dump(config))
    (project / "hook.py").write_text(HOOK)


def _new_repository(folder: Path) -> None:
    """The sources' objects are left out, so that neither tool finds its images already stored."""
    remove(folder / ".cache")
    start_repository(folder)
