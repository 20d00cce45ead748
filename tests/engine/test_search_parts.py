"""Reading an article part by part gives the sections that Material finds in the whole."""

import json
import random

from support.stock import mkdocs_build

BLOCKS = [
    *("# Title", "## Same", "## Other `code`", "### Deep", "Words & *more*.", "- one\n- two", "<hr>"),
    *("!!! note\n    ## Inside\n\n    Text", "> ## Quoted\n>\n> Text", '```\n<h2 id="code">\n```'),
    *("## Hidden { data-search-exclude }", "Secret\n{ data-search-exclude }", "<div>", "</div>"),
    *('<h2 id="raw">Raw</h2>', "<h2>No id</h2>", '<div markdown="1">\n## Wrapped\n\nText\n</div>'),
    *('<!-- <p>\n<h2 id="comment">Gone</h2> -->', '<script>\n"<p>\n<h2 id="script">"</script>'),
]


def test_random_pages(project, tmp_path):
    chance = random.Random(1)
    pages = {f"docs/p{n}.md": "\n\n".join(chance.choices(BLOCKS, k=chance.randint(1, 9))) for n in range(120)}
    extensions = ["admonition", "attr_list", "md_in_html", {"toc": {"permalink": True}}]
    config = {"site_name": "Parts", "theme": "material", "markdown_extensions": extensions}
    project.write(pages | {"mkdocs.yml": json.dumps(config)}).run("build")
    mkdocs_build(project.root, tmp_path / "stock")
    ours, stock = (
        json.loads((folder / "search/search_index.json").read_bytes())["docs"]
        for folder in (project.site / "next", tmp_path / "stock")
    )
    assert len(stock) > len(pages)
    assert ours == stock
