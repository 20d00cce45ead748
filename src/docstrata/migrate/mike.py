"""Settings for a site that mike has published: its branch, and the git ref of each version."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import yaml

from docstrata.core import data, disk, git
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Settings, is_safe_name
from docstrata.migrate.model import Migration
from docstrata.releases.config_edit import set_options
from docstrata.releases.published import VERSIONS_FILE, known_versions
from docstrata.sources.model import LATEST, Listed
from docstrata.sources.refs import commit_for
from docstrata.sources.release_code import code_readers
from docstrata.sources.versions import list_versions, release_folder, version_facts

_UNRELEASED = {"next", "dev", "devel", "develop", "development", "unreleased", "nightly", "edge", "head"}
_UNRELEASED |= {"main", "master", "trunk"}
_NUMBER = re.compile(
    r"(?:(?:releases?|rel|stable|support|docs|version|branch)[-_/])?v?([0-9].*?)(?:\.x|-stable)?", re.I
)
_DEPLOYED = re.compile(r"^Deployed ([0-9a-f]{7,}) to (\S+) ", re.MULTILINE)


def migrate_mike(settings: Settings) -> Migration:
    branch = settings.options.get("branch", str, settings.config.get("remote_branch", str, "gh-pages"))
    tip = commit_for(settings, branch) if settings.has_git else None
    prefix = _prefix(settings, tip) if tip else None
    if not tip or prefix is None:
        return Migration((), f"No branch {branch} lists versions; {settings.file.name} works as it is", ())
    published = known_versions(
        replace(settings, prefix=prefix, options=replace(settings.options, values={"branch": branch}))
    )
    unreleased = _unreleased(settings, published)
    values: dict[tuple[str, ...], Any] = {}
    for key, value, now in (
        ("branch", branch, settings.options.get("branch", str, "gh-pages")),
        ("prefix", prefix.rstrip("/"), settings.prefix.rstrip("/")),
        ("unreleased", unreleased, settings.unreleased),
        ("latest", _latest(replace(settings, unreleased=unreleased), published), None),
    ):
        if value != now:
            values[key,] = value
    decided = version_facts(settings)
    releases = [
        entry
        for entry in published
        if entry.name != unreleased and not release_folder(settings, entry.name).is_dir()
        if not (entry.name in decided and decided[entry.name].values.keys() & {"ref", "removed"})
    ]
    refs, findings = _match(settings, tip, releases, [entry.name for entry in published])
    for entry in published:
        if entry.name in refs or entry.name == unreleased:
            own = decided[entry.name].values if entry.name in decided else {}
            facts = _facts(entry, refs.get(entry.name))
            values |= {("versions", entry.name, key): fact for key, fact in facts.items() if key not in own}
    summary = (
        f"Of the releases on {branch}, {len(refs)} now come from git and {len(releases) - len(refs)} stay"
        f" as they are; {settings.name_of(settings.docs_dir)}/ will be published as {unreleased}"
    )
    return Migration(tuple(set_options(settings, values)), summary, (*findings, *_workflows(settings)))


def _prefix(settings: Settings, tip: str) -> str | None:
    """Where mike's list is. `--deploy-prefix` may have been given on the command line only."""
    paths = git.list_tree(settings.project, tip)
    lists = [path.removesuffix(VERSIONS_FILE) for path in paths if posixpath.basename(path) == VERSIONS_FILE]
    tops = [
        folder for folder in lists if not any(folder.startswith(other) for other in lists if other != folder)
    ]
    if settings.prefix in lists:
        return settings.prefix
    if len(tops) > 1:
        raise settings.options.error(
            "prefix", f"must say which of the published sites this is: {', '.join(tops)}"
        )
    return tops[0] if tops else None


def _unreleased(settings: Settings, published: Iterable[Listed]) -> str:
    """The name under which the docs folder has been published so far."""
    if "unreleased" in settings.options.values:
        return settings.unreleased
    names = [entry.name for entry in published]
    moving = [name for name in names if name.lower() in _UNRELEASED]
    if len(moving) > 1:
        current = git.text(settings.project, "branch", "--show-current")
        moving = [name for name in moving if name == current] or [name for name in moving if name == "next"]
    return moving[0] if moving else settings.unreleased


def _latest(settings: Settings, published: tuple[Listed, ...]) -> str | None:
    """The version that has this alias, where it is not the one that would get it anyway."""

    def holder(entries: Iterable[Listed]) -> str | None:
        return next((entry.name for entry in entries if LATEST in entry.aliases), None)

    theirs = holder(published)
    is_settled = "latest" in settings.options.values or theirs == holder(list_versions(settings, published))
    return None if is_settled else theirs


def _facts(entry: Listed, ref: str | None) -> dict[str, Any]:
    facts = {
        "ref": ref,
        "title": entry.title if entry.title != entry.name else None,
        "aliases": [alias for alias in entry.aliases if alias != LATEST],
        "hidden": entry.hidden,
    }
    return {key: value for key, value in facts.items() if value}


def _match(
    settings: Settings, tip: str, releases: list[Listed], names: list[str]
) -> tuple[dict[str, str], list[Finding]]:
    def kept(what: str, why: str, mend: str = "", needle: str = "plugins") -> Finding:
        line = line_of(settings.config.text, needle)
        return Finding(settings.file.name, line, f"{what} as published: {why}", 1, "note", "kept", mend=mend)

    if releases and (reader := _code_reader(settings)):
        return {}, [kept("every release stays", f"{reader} reads or runs code", needle=reader.split()[-1])]
    commits = _refs(settings)
    log = git.text(settings.project, "log", "--format=%s", "--reverse", tip)
    deployed = {name: commit for commit, name in _DEPLOYED.findall(log)}
    refs, findings = {}, []
    for name in (entry.name for entry in releases):
        fits = _fitting(name, commits, names) if is_safe_name(name) else []
        why = _obstacle(settings, fits, commits, deployed.get(name))
        if why is None:
            refs[name] = fits[0]
        else:
            used = [ref for ref in fits if len(fits) == 1 or commits[ref].startswith(deployed.get(name, "-"))]
            mend = (
                f'to build it from git, write versions: {{"{name}": {{ref: {used[0] if used else "TAG"}}}}}'
            )
            findings.append(kept(f"version {name} stays", why, mend))
    return refs, findings


def _obstacle(
    settings: Settings, fits: list[str], commits: Mapping[str, str], deployed: str | None
) -> str | None:
    """Why the version cannot be built from the first of the refs that fit it."""
    if not fits:
        shallow = " in this shallow clone (git fetch --tags gets them all)" * git.is_shallow(settings.project)
        return f"no tag or branch fits it{shallow}"
    if len({commits[ref] for ref in fits}) > 1:
        return f"{', '.join(fits)} all fit it"
    ref, commit = fits[0], commits[fits[0]]
    configs = [
        path for path in git.list_tree(settings.project, commit) if re.search(r"(^|/)mkdocs\.ya?ml$", path)
    ]
    if not configs:
        return f"{ref} has no mkdocs.yml"
    today = settings.file.relative_to(settings.project).as_posix()
    config = min(configs, key=lambda path: (path != today, path.count("/")))
    try:
        text = disk.decode(git.read_objects(settings.project, [f"{commit}:{config}"])[0] or b"", config)
        values = data.parse_yaml(disk.clean(text), config, loader=yaml.BaseLoader)
    except Failure:
        values = None
    if not isinstance(values, dict):
        return f"the {config} of {ref} cannot be read"
    if reader := _code_reader(replace(settings, config=replace(settings.config, values=values))):
        return f"in {ref}, {reader} reads or runs code"
    if deployed and (later := git.commit_of(settings.project, deployed)):
        docs = posixpath.normpath(
            posixpath.join(posixpath.dirname(config), str(values.get("docs_dir") or "docs"))
        )
        is_ahead = git.text(settings.project, "rev-list", "-1", later, f"^{commit}", "--", docs)
        if is_ahead and git.text(settings.project, "diff-tree", "-r", commit, later, "--", docs):
            return f"it was published from {deployed}, which has edits that {ref} lacks"
    return None


def _code_reader(settings: Settings) -> str | None:
    hooks = settings.config.values.get("hooks")
    return next(
        iter(code_readers(settings)), f"the hook {hooks[0]}" if isinstance(hooks, list) and hooks else None
    )


def _refs(settings: Settings) -> dict[str, str]:
    """The commit of each tag and branch, tags first."""
    form = "--format=%(refname) %(objectname) %(*objectname)"
    commits: dict[str, str] = {}
    for folder in ("refs/tags/", "refs/remotes/origin/", "refs/heads/"):
        for line in git.text(settings.project, "for-each-ref", form, folder).splitlines():
            ref, *objects = line.split()
            commits.setdefault(ref.removeprefix(folder), objects[-1])
    return commits


def _fitting(name: str, refs: Iterable[str], published: list[str]) -> list[str]:
    """`1.2` is fitted by v1.2, release-1.2, 1.2.x and v1.2.3, unless 1.2.3 is a published version itself."""

    def number(text: str) -> str:
        return match[1] if (match := _NUMBER.fullmatch(text)) else text

    own, others = number(name), {number(other) for other in published if other != name}
    pattern = re.compile(rf"{re.escape(own)}(\.[0-9]+)*" if own[0].isdigit() else re.escape(own))
    fits = [
        ref for ref in refs if ref == name or (pattern.fullmatch(number(ref)) and number(ref) not in others)
    ]
    return sorted(fits, key=lambda ref: ref != name)


def _workflows(settings: Settings) -> list[Finding]:
    """mike would overwrite what `publish` writes, and the other way round."""
    files = [*sorted(settings.project.glob(".github/workflows/*.y*ml")), settings.project / ".gitlab-ci.yml"]
    findings = []
    for file in filter(lambda file: file.is_file(), files):
        text = file.read_text(encoding="utf-8", errors="replace")
        if "mike deploy" in text:
            cause, mend = "this workflow still publishes with mike", "run `docstrata publish --push` instead"
            findings.append(
                Finding(settings.name_of(file), line_of(text, "mike deploy"), cause, rule="left", mend=mend)
            )
    return findings
