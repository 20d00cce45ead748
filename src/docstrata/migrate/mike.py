"""Settings for a site that mike has published: its branch, and the git ref of each version."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlsplit

from docstrata.core import disk, git
from docstrata.core.cache import Cache, open_cache
from docstrata.core.edits import Change
from docstrata.core.findings import Finding, line_of
from docstrata.core.progress import Progress, silent
from docstrata.core.settings import Settings, is_safe_name
from docstrata.history.page_html import redirect_link
from docstrata.migrate.mike_refs import candidate_refs, tags_setting
from docstrata.migrate.model import Migration
from docstrata.publish.proof import disproofs
from docstrata.publish.snapshot import Snapshot, read_snapshot
from docstrata.releases.branch import fetch, open_branch
from docstrata.releases.config_edit import set_options
from docstrata.releases.published import VERSIONS_FILE
from docstrata.releases.yaml_edit import Keys
from docstrata.sources.checkout import with_sources
from docstrata.sources.model import LATEST, Listed
from docstrata.sources.release_settings import missing_plugins
from docstrata.sources.versions import list_versions, source_versions, version_facts

_UNRELEASED = {"next", "dev", "devel", "develop", "development", "unreleased", "nightly", "edge", "head"}
_UNRELEASED |= {"main", "master", "trunk"}


def migrate_mike(settings: Settings, progress: Progress = silent) -> Migration:
    branch = settings.options.get("branch", str, settings.config.get("remote_branch", str, "gh-pages"))
    tip = _tip(settings, branch)
    prefix = _prefix(settings, tip) if tip else None
    if not tip or prefix is None:
        return Migration((), f"No branch {branch} lists versions; {settings.file.name} works as it is", ())
    old = read_snapshot(replace(settings, prefix=prefix), branch, git.list_tree(settings.project, tip))
    unreleased = _unreleased(settings, old.served)
    site = replace(settings, prefix=prefix, unreleased=unreleased, run=os.urandom(8).hex())
    values = _site_values(settings, site, branch, old) | _home_redirect(site, old)

    releases = [entry.name for entry in list_versions(site, old.served) if entry.kept]
    candidates = candidate_refs(site, tip, [entry.name for entry in old.served])
    with open_cache(settings.root) as cache:
        to_try = {name: candidates[name] for name in releases if is_safe_name(name)}
        refs, reasons = _prove_refs(site, cache, old, to_try, progress)
        missing = _plugins_left_out(_with_refs(site, refs), cache, old, refs)
    findings = [
        _stays(settings, name, reasons.get(name), candidates[name]) for name in releases if name not in refs
    ]
    if missing and "plugins_for_all" not in settings.options.values:
        values["plugins_for_all",] = []
        cause = f"releases from git run their own plugins and hooks, and some lack {', '.join(missing)}"
        mend = f"to run these in all of them, write plugins_for_all: [{', '.join(missing)}]"
        findings.append(_note(settings, cause, "plugins-for-all", mend))
    decided = version_facts(settings)
    for entry in old.served:
        if entry.name in refs or entry.name == site.unreleased:
            own = decided[entry.name].values if entry.name in decided else {}
            facts = _facts(entry, refs.get(entry.name))
            values |= {("versions", entry.name, key): fact for key, fact in facts.items() if key not in own}
    findings += [*_tags_proposal(site, old), *_workflows(settings)]
    summary = (
        f"Of the releases on {branch}, {len(refs)} now come from git and {len(releases) - len(refs)} stay"
        f" as they are; {settings.name_of(settings.docs_dir)}/ will be published as {site.unreleased}"
    )
    changes = _with_root_url(settings, prefix, set_options(settings, values))
    return Migration(tuple(changes), summary, tuple(findings))


def _with_root_url(settings: Settings, prefix: str, changes: list[Change]) -> list[Change]:
    """Take a new prefix off the end of `site_url`, which for mike is the URL of the versions' folder."""
    if prefix == settings.prefix or not urlsplit(settings.site_url).path.endswith(f"/{prefix}"):
        return changes
    old = disk.read_bytes(settings.file, settings.file.name)
    unchanged = Change(settings.file.name, settings.file, old, old)
    change = next((change for change in changes if change.path == settings.file), unchanged)
    root = settings.site_url.removesuffix(prefix)
    line = rf"""(?m)^(\ufeff?site_url: *["']?{re.escape(root)}){re.escape(prefix)}?"""
    text, count = re.subn(line, r"\1", change.new.decode())
    if not count:
        raise settings.config.error("site_url", f"must be the URL above {prefix}; set it to {root} first")
    return [*(other for other in changes if other is not change), change._replace(new=text.encode())]


def _tip(settings: Settings, name: str) -> str | None:
    """Return the remote's tip, unless mike has deployed more to the local branch since."""
    if not settings.has_git:
        return None
    branch = open_branch(settings, name, None, needs_remote=False)
    remote, local = fetch(branch), git.commit_of(settings.project, branch.ref)
    is_ahead = remote and local and git.is_ancestor(settings.project, remote, local)
    return local if is_ahead else remote or local


def _site_values(settings: Settings, site: Settings, branch: str, old: Snapshot) -> dict[Keys, Any]:
    """Return the settings of the whole site that differ from what `settings` give."""
    options = settings.options
    wanted_and_present = {
        "branch": (branch, options.get("branch", str, "gh-pages")),
        "prefix": (site.prefix.rstrip("/"), settings.prefix.rstrip("/")),
        "unreleased": (site.unreleased, settings.unreleased),
        "latest": (_latest(site, old.served), None),
        "upgrade_published": (True, "upgrade_published" in options.values),
    }
    return {(key,): wanted for key, (wanted, present) in wanted_and_present.items() if wanted != present}


def _home_redirect(site: Settings, old: Snapshot) -> dict[Keys, Any]:
    """Keep the home page where `mike set-default` led it, if that is not the latest version."""
    home, source = site.prefix + "index.html", f"/{site.prefix}"
    if home not in old.files or home in old.owned or source in site.options.section("redirects").values:
        return {}
    name = unquote(redirect_link(old.contents.content(home))).removesuffix("/")
    default = next((entry for entry in old.served if name in entry.names), None)
    has_latest = any(LATEST in entry.aliases for entry in old.served)
    versions = old.served if has_latest else list_versions(site, old.served)
    if not default or any(entry.name == default.name and LATEST in entry.aliases for entry in versions):
        return {}
    return {("redirects", source): f"{source}{name}/"}


def _prove_refs(
    site: Settings, cache: Cache, old: Snapshot, candidates: Mapping[str, list[str]], progress: Progress
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the ref that gives each release as published, and for the others why the first fails."""
    refs: dict[str, str] = {}
    reasons: dict[str, str] = {}
    for turn in range(max(map(len, candidates.values()), default=0)):
        tried = {name: own[turn] for name, own in candidates.items() if turn < len(own) and name not in refs}
        failed = disproofs(_with_refs(site, tried), cache, old, tried, progress)
        refs |= {name: ref for name, ref in tried.items() if name not in failed}
        reasons = failed | reasons
    return refs, reasons


def _with_refs(site: Settings, refs: Mapping[str, str]) -> Settings:
    """Return the settings with these refs, each to be built with its own plugins, as mike built it."""
    versions = {name: dict(own.values) for name, own in version_facts(site).items()}
    versions |= {name: versions.get(name, {}) | {"ref": ref} for name, ref in refs.items()}
    options = {"plugins_for_all": [], **site.options.values, "versions": versions}
    return replace(site, options=replace(site.options, values=options))


def _plugins_left_out(site: Settings, cache: Cache, old: Snapshot, names: Iterable[str]) -> list[str]:
    """Return today's plugins and hooks that one of these releases lacks."""
    listed = [entry for entry in list_versions(site, old.served) if entry.name in names]
    versions = [with_sources(site, cache, version) for version in source_versions(site, listed)]
    return list(dict.fromkeys(name for version in versions for name in missing_plugins(site, version)))


def _stays(settings: Settings, name: str, reason: str | None, tried: list[str]) -> Finding:
    if reason:
        why = f"{tried[0]} fits it, but {reason}"
    elif git.is_shallow(settings.project):
        why = "no tag or branch fits it in this shallow clone; `git fetch --tags` gets them all"
    else:
        why = "no tag or branch fits it"
    mend = (
        f"to replace it all the same: docstrata version add {name} --ref {tried[0] if tried else 'TAG'},"
        f" then docstrata publish --rebuild {name}"
    )
    return _note(settings, f"version {name} stays as published: {why}", "kept", mend)


def _tags_proposal(site: Settings, old: Snapshot) -> Iterator[Finding]:
    releases = [entry.name for entry in old.served if entry.name != site.unreleased]
    if "tags" not in site.options.values and (line := tags_setting(site, releases)):
        cause = "the published versions follow the tags, so a release could take no more than pushing a tag"
        yield _note(site, cause, "tags", f"in place of the refs of these versions, write {line}")


def _note(settings: Settings, cause: str, rule: str, mend: str) -> Finding:
    line = line_of(settings.config.text, "plugins")
    return Finding(settings.file.name, line, cause, severity="note", rule=rule, mend=mend)


def _prefix(settings: Settings, tip: str) -> str | None:
    """Return the folder of mike's list. `--deploy-prefix` may have been given on the command line only."""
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
    """Return the name under which the docs folder has been published so far."""
    if "unreleased" in settings.options.values:
        return settings.unreleased
    names = [entry.name for entry in published]
    moving = [name for name in names if name.lower() in _UNRELEASED]
    if len(moving) > 1:
        current = git.text(settings.project, "branch", "--show-current")
        moving = [name for name in moving if name == current] or [name for name in moving if name == "next"]
    return moving[0] if moving else settings.unreleased


def _latest(settings: Settings, published: tuple[Listed, ...]) -> str | None:
    """Return the version that has the alias `latest`, unless it would get that anyway."""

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


def _workflows(settings: Settings) -> list[Finding]:
    """Find the workflows that run mike, which would overwrite what `publish` writes."""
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
