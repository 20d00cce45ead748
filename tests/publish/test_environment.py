"""What an earlier build made under another environment does not go out."""

HOOK = """
import os

def on_page_markdown(markdown, **_):
    return markdown if os.environ.get("INTERNAL") else markdown.replace("Quillon", "")
"""


def test_a_release_is_built_again_under_the_environment_of_the_publish(project):
    project.configure({"hooks": ["hook.py"]})
    project.write(
        {"hook.py": HOOK, "docs/index.md": "# Home\n\nThe Quillon cluster.", ".gitignore": "site"}
    ).commit()
    project.run("version", "add", "1.0")
    project.commit()
    project.run("build", env={"INTERNAL": "1"})
    assert "Quillon" in project.read("site/1.0/index.html")
    project.run("publish")
    page = project.git("show", "gh-pages:1.0/index.html")
    assert "cluster" in page and "Quillon" not in page
