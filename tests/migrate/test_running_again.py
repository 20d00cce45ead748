"""A second `migrate` takes in what changed in the Docusaurus config, and keeps edits by hand."""

import random

import yaml

from docstrata.migrate.settings_merge import Merge, as_yaml

CONFIG = """
    module.exports = {title: 'Old', tagline: 'Quick', url: 'https://a.example', favicon: 'old.ico',
      presets: [['classic', {theme: {customCss: './site.css'}}]],
      themeConfig: {announcementBar: {content: 'News'}, navbar: {items: [{label: 'Old', to: '/docs/a'}]}}};
"""


def test_edits_by_hand_are_kept_with_their_comments(project):
    files = {"docs/a.md": "# A\n", "src/pages/index.js": "", "site.css": ":root {--ifm-color-primary: red}"}
    project.write({"docusaurus.config.js": CONFIG, **files}).run("migrate")
    edited = project.read("mkdocs.yml").replace("site_name: Old", "# Ours\nsite_name: !ENV [NAME, Mine]")
    edited = edited.replace("      announcement: News\n", "      full_sidebar: true  # Always\n")
    project.write(
        {
            "mkdocs.yml": ("\ufeff" + edited.replace("\n", "\r\n")).encode(),
            "landing/index.md": "# Mine\n",
            "site.css": ":root {--ifm-color-primary: teal}",
            "docusaurus.config.js": CONFIG.replace("Old", "New")
            .replace("old.ico", "new.ico")
            .replace("tagline: 'Quick'", "trailingSlash: true"),
        }
    )
    assert "`site_name` stays as it was edited" in project.run("migrate").output
    expected = edited.replace("label: Old", "label: New").replace("old.ico", "new.ico")
    expected = expected.replace("site_description: Quick\n", "") + "      trailing_slash: true\n"
    assert (project.root / "mkdocs.yml").read_bytes().decode() == "\ufeff" + expected.replace("\n", "\r\n")
    assert project.read("landing/index.md") == "# Mine\n"
    assert "teal" in project.read("static/brand/brand.css")
    project.write({"mkdocs.yml": None, "landing/index.md": None}).run("migrate")
    assert "# New" in project.read("landing/index.md")


def test_a_folder_that_is_already_called_landing_is_not_published(project):
    files = {"docs/a.md": "# A\n", "src/pages/index.js": "", "site.css": "", "landing/plan.md": "# Plan\n"}
    project.write({"docusaurus.config.js": CONFIG, **files}).run("migrate")
    assert "Wrote" not in project.run("migrate").output
    assert list(yaml.safe_load(project.read("mkdocs.yml"))["plugins"][1]["docstrata"]["extra_docs"]) == [
        "landing-2"
    ]


def random_settings(rng, depth=0):
    values = ["a", "1.10", "two\nlines\n", True, ["x", {"y": "z"}]]
    keys = rng.sample(["a", "b", "c", "2.0"], rng.randint(1, 4))
    return {
        k: random_settings(rng, depth + 1) if depth < 2 and rng.random() < 0.5 else rng.choice(values)
        for k in keys
    }


def test_a_file_that_was_not_edited_ends_with_the_new_settings():
    rng = random.Random(7)
    for _ in range(200):
        before, after = random_settings(rng), random_settings(rng)
        merge = Merge(as_yaml(before) + "# The end\n")
        merge.update(yaml.compose(merge.text), before, after)
        assert (yaml.safe_load(merge.result()), merge.conflicts) == (after, [])
        assert merge.result().endswith("# The end\n")
