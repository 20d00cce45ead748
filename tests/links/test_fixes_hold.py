"""Whatever `links fix` writes, the next build resolves to the page that the link meant."""

import posixpath
import random
import re
from urllib.parse import urljoin

import pytest
from selectolax.lexbor import LexborHTMLParser

FOLDERS = ["", "a/", "a/b/", "größe x/", "c/d/e/"]
VERSIONS = {"next": "docs", "1": "versioned_docs/version-1", "2": "versioned_docs/version-2"}
SITE = "https://docs.example.org/base/"


def stale_link(rng, name, path, start, ending):
    by_file = posixpath.relpath(path, posixpath.dirname(start) or ".").removesuffix(".md").replace(" ", "%20")
    url = path.removesuffix(".md").replace(" ", "%20") + ending
    destination = rng.choice(
        [
            f"/base/docs/next/{url}",
            f"{by_file.upper()}.md#Part",
            f"{SITE}docs/next/{url}#part",
            f"{SITE}docs/next/{url}#PART",
            f"{SITE}docs/latest/{url.replace(name, name.upper())}",
        ]
    )
    return rng.choice(["[{0}]({1})", '<a href="{1}">{0}</a>']).format(name, destination)


@pytest.mark.parametrize(("dialect", "ending"), [("mkdocs", "/"), ("mkdocs", ".html"), ("docusaurus", "/")])
def test_fixed_links_reach_their_pages(project, dialect, ending):
    rng = random.Random(8)
    config = {
        "site_url": SITE,
        "use_directory_urls": ending == "/",
        "markdown_extensions": ["pymdownx.snippets"],
    }
    project.configure(config, dialect=dialect, prefix="docs")
    paths = {name: f"{rng.choice(FOLDERS)}{name}.md" for name in (f"page{n}" for n in range(12))}
    files = {}
    for name, path in paths.items():
        others = rng.sample(sorted(paths.keys() - {name}), 5)
        links = [stale_link(rng, other, paths[other], path, ending) for other in others]
        files[path] = f"# {name}\n\n## Part\n\n" + "".join(f"See {link}.\n\n" for link in links[1:])
        if dialect == "docusaurus":
            partial = f"{rng.choice(FOLDERS)}_{name}.mdx"
            files[partial] = f"See {stale_link(rng, others[0], paths[others[0]], partial, ending)}.\n"
            files[path] += (
                f"import P from './{posixpath.relpath(partial, posixpath.dirname(path) or '.')}';\n\n<P />\n"
            )
    project.write({f"{folder}/{path}": text for path, text in files.items() for folder in VERSIONS.values()})

    project.run("links", "fix", "--write")
    project.run("build", "--strict")

    reached = 0
    for version in VERSIONS:
        for file in (project.site / "docs" / version).rglob("*.html"):
            here = SITE + file.relative_to(project.site).as_posix()
            for link in LexborHTMLParser(file.read_bytes()).css("article p a"):
                if link.text() in paths:
                    target = urljoin(here, link.attributes["href"])
                    assert re.fullmatch(rf"{SITE}docs/{version}/(.*/)?{link.text()}{ending}(#part)?", target)
                    reached += 1
    assert reached == 3 * 12 * (5 if dialect == "docusaurus" else 4)
