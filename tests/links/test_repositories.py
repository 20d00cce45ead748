"""Links into the project's own code follow each release's tag."""

import pytest

from support.project import Project

HUB, LAB = "https://github.com/example/core", "https://gitlab.example.net/group/sub/core"
RAW = "https://raw.githubusercontent.com/example/core"
PINNED = {
    f"{HUB}/blob/main/src/a.go#L2-L3": f"{HUB}/blob/v1.0.2/src/a.go#L2-L3",
    f"{HUB}/tree/main/src/": f"{HUB}/tree/v1.0.2/src/",
    f"{HUB}/tree/HEAD": f"{HUB}/tree/v1.0.2",
    f"{HUB}/blob/master/gr%C3%B6%C3%9Fe.txt?plain=1": f"{HUB}/blob/v1.0.2/gr%C3%B6%C3%9Fe.txt?plain=1",
    f"{HUB}/blob/main/removed.go": f"{HUB}/blob/v1.0.2/removed.go",
    f"{RAW}/refs/heads/main/src/a.go": f"{RAW}/v1.0.2/src/a.go",
    f"{LAB}/-/blob/main/src/a.go?ref_type=heads#L1-3": f"{LAB}/-/blob/v1.0.0/src/a.go#L1-3",
}
LEFT = {
    f"{HUB}/blob/main/added.go": ("unpinned-link", "note"),
    f"{HUB}/blob/main/src/a.go#L5": ("unpinned-link", "note"),
    f"{HUB}/blob/main/src/a.go#L6": ("broken-anchor", "warning"),
    f"{HUB}/blob/main/never.go": ("dead-link", "error"),
    f"{HUB}/blob/feature/x/added.go": ("dead-link", "error"),
    f"{HUB}/blob/feature/x/src/a.go": None,
    f"{HUB}/blob/v1.0.0/src/a.go": None,
    f"{HUB}/issues/1": None,
    f"{HUB}-other/blob/main/src/a.go": None,
}


@pytest.fixture
def code(tmp_path):
    code = Project(tmp_path / "code")
    code.write({"src/a.go": "1\n2\n3\n", "größe.txt": "", "removed.go": ""}).commit()
    for tag in ("v1.0.0", "v1.0.2", "v1.0.3-rc1"):
        code.git("tag", "-a", tag, "-m", "Release")
    code.git("branch", "feature/x")
    code.write({"src/a.go": "1\n2\n3\n4\n5\n", "added.go": "", "removed.go": None}).commit()
    return code


def served_from(folder):
    """The environment in which git finds both repositories in a folder."""
    env = {"GIT_CONFIG_COUNT": "2"}
    for index, url in enumerate((HUB, LAB)):
        env |= {
            f"GIT_CONFIG_KEY_{index}": f"url.{folder.as_uri()}.insteadOf",
            f"GIT_CONFIG_VALUE_{index}": url,
        }
    return env


def links_of(project, version):
    return [link.attributes["href"] for link in project.page(version).css("article p a")]


def test_links_are_pinned_where_the_tag_has_their_target(project, code, tmp_path):
    online, offline = served_from(code.root), served_from(tmp_path / "nowhere")
    written = [*PINNED, *LEFT]
    page = "# Home\n\n" + "".join(f"[link]({url})\n" for url in written)
    page += f"\n```sh\ncurl {RAW}/main/removed.go\n```\n"
    project.configure(
        repositories={HUB: {"ref": "v{version}.*"}, f"{LAB}.git": {"versions": {"1.0": "v1.0.0"}}}
    )
    project.write({"docs/index.md": f"# Home\n\n[link]({HUB}/blob/main/removed.go)\n"})
    project.write({f"versioned_docs/version-{name}/index.md": page for name in ("1.0", "2.0")})
    online["GIT_CONFIG_VALUE_1"] = offline["GIT_CONFIG_VALUE_1"] = f"{LAB}.git"

    assert "git cannot reach the repository" in project.run("build", "--strict", env=offline).stdout
    assert links_of(project, "1.0") == written

    for env in (online, offline):
        said = project.run("build", "--strict", env=env).stdout
        assert links_of(project, "1.0") == [*PINNED.values(), *LEFT]
        assert f"{HUB}/blob/main/added.go is not pinned: the release's tag has no such path [1.0]" in said
    assert links_of(project, "2.0") == written
    assert links_of(project, "next") == [f"{HUB}/blob/main/removed.go"]
    assert project.read("versioned_docs/version-1.0/index.md") == page

    found = project.findings("links", "check", code=1, env=online)
    (in_code,) = [f for f in found if "stands in code" in f["message"] and f["versions"] == ["1.0"]]
    found.remove(in_code)
    assert "the default branch has no such path" in in_code["message"]
    assert (in_code["line"], in_code["mend"]) == (len(written) + 5, f"perhaps {RAW}/v1.0.2/removed.go")
    in_release = {
        written[f["line"] - 3]: (f["rule"], f["severity"]) for f in found if f["versions"] == ["1.0"]
    }
    assert in_release == {url: outcome for url, outcome in LEFT.items() if outcome}
    assert [f["rule"] for f in found if f["versions"] == ["next"]] == ["dead-link"]
    assert [(f["message"], f["versions"]) for f in found if f["file"] == "mkdocs.yml"] == [
        (f"links into {url} are not pinned: the repository has no tag for the release", ["2.0"])
        for url in (HUB, f"{LAB}.git")
    ]


@pytest.mark.parametrize(
    ("repositories", "cause"),
    [
        ({"example/core": {}}, "must be a repository's URL"),
        ({HUB: {"ref": "main"}}, "must hold {version}"),
        ({HUB: {"versions": {"1.0": "--upload-pack=x"}}}, "is no tag, branch or commit"),
    ],
)
def test_wrong_settings_name_their_line(project, repositories, cause):
    project.configure(repositories=repositories).write({"docs/index.md": "# Home\n"})
    (finding,) = project.findings("links", "check", code=2)
    assert cause in finding["message"]
    assert finding["line"] > 8
