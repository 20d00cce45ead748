"""Front matter that the theme cannot use."""

import pytest

ODD = ["search: true", "hide: 1", "template: gone.html", "template: 1", "icon: no/such"]


@pytest.mark.parametrize(("line", "hooks"), [*((line, []) for line in ODD), (ODD[0], ["hook.py"])])
def test_its_page_and_line_are_named(project, line, hooks):
    project.write({"docs/index.md": "", "docs/odd.md": f"---\ntitle: 1\n{line}\n---\n", "docs/z.md": ""})
    (finding,) = project.configure({"hooks": hooks}).write({"hook.py": ""}).findings("build", code=1)
    assert (finding["file"], finding["line"], finding["rule"]) == ("docs/odd.md", 3, "front-matter")


def test_keys_that_docusaurus_ignores_do_no_harm(project):
    project.write({"docs/a.md": "---\nsearch: true\nhide: true\ntemplate: post\nicon: rocket\n---\nText"})
    assert project.configure(dialect="docusaurus").findings("build", code=0) == []
