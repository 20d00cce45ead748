"""Each page's edit link. `edit_uri` points at `docs/` on one branch; most pages lie elsewhere."""

import os
import posixpath
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page

from docstrata.core import git
from docstrata.engine.job import Job
from docstrata.sources.model import Source

_MARK = "docstrata0path"
_NAME = "docstrata0name"
_PLAIN_NAME = re.compile(r"/([\w-][\w.-]*)(\.\w+)$", re.ASCII)
# GitHub, GitLab, Bitbucket and Gitea put the branch after one of these words.
_BRANCH = re.compile(r"(.*/)(edit|_edit|blob|tree|src/branch|src)/.+/")


def edit_url(job: Job, config: MkDocsConfig, source: Source) -> str | None:
    """Return a page's edit link, or None where the settings do not tell where its file is."""
    if not source.location or not (config.edit_uri or config.edit_uri_template):
        return None
    if not (name := _PLAIN_NAME.search(source.name)) or not source.path.endswith(name[0][1:]):
        return _edit_url(job, config, source)
    # Pages in one folder differ only in their names.
    stem, ending = name[1], _NAME + name[2]
    like = source._replace(
        name=source.name[: name.start(1)] + ending, path=source.path[: 1 - len(name[0])] + ending
    )
    if like[:2] not in job.edit_links:
        job.edit_links[like[:2]] = _edit_url(job, config, like)
    return (url := job.edit_links[like[:2]]) and url.replace(_NAME, stem)


def _edit_url(job: Job, config: MkDocsConfig, source: Source) -> str | None:
    settings, version = job.settings, job.version
    sample = _stock(config, f"{_MARK}/page.md")
    if _MARK not in sample:
        return _stock(config, source.path) or None
    start, _, rest = sample.partition(_MARK)
    slash = "%2F" if rest.startswith("%2F") else "/"
    docs = Path(os.path.normpath(settings.docs_dir))
    if version.ref:
        path = source.name.removeprefix(f"{version.ref}:").removeprefix("./")
        levels = len(Path(os.path.relpath(docs, settings.project)).parts)
    else:
        steps = Path(os.path.relpath(settings.root / source.name, docs)).parts
        levels, path = steps.count(".."), posixpath.join(*(step for step in steps if step != ".."))
    climbed = docs.parts[len(docs.parts) - levels :]
    endings = ("".join(spell(part) + slash for part in climbed) for spell in (str, quote))
    own = next((start.removesuffix(ending) for ending in endings if start.endswith(ending)), None)
    if own is not None and version.ref:
        own = _on_ref(settings.project, own, version.ref)
    if slash == "/":
        path = re.sub(r"""[%#?&"<>]""", lambda match: quote(match[0]), path)
    return None if own is None else own + _stock(config, path).removeprefix(start)


def _on_ref(repository: Path, start: str, ref: str) -> str | None:
    if not (match := _BRANCH.fullmatch(start)):
        return None
    action = match[2]
    if not _is_branch(repository, ref):
        # Nobody can edit a tag, so the link shows the file.
        action = {"edit": "blob", "_edit": "src", "src/branch": "src"}.get(action, action)
    return f"{match[1]}{action}/{quote(ref)}/"


@lru_cache(maxsize=256)
def _is_branch(repository: Path, ref: str) -> bool:
    patterns = f"refs/heads/{ref}", f"refs/remotes/*/{ref}"
    return bool(git.run(repository, "for-each-ref", "--", *patterns)) and not git.commit_of(
        repository, f"refs/tags/{ref}"
    )


def _stock(config: MkDocsConfig, path: str) -> str:
    """Return what MkDocs makes of a path below `docs/`, by `edit_uri` or by `edit_uri_template`."""
    return Page(None, File(path, None, "", False), config).edit_url or ""
