"""One rule orders versions, and one syntax chooses among them."""

import random
import re

import pytest
from packaging.version import Version

from docstrata.core.findings import UsageError
from docstrata.core.version_order import is_prerelease, number_of, release_order
from docstrata.core.version_ranges import changed_meaning, chosen_versions, holds
from docstrata.sources.model import Listed

OLDEST_FIRST = [
    *("legacy", "0.9.0", "0.10.0-incubating", "1.0-SNAPSHOT", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0b1"),
    *(
        "1.0.0-M2",
        "1.0.0-incubating-rc1",
        "1.0.0-rc.2",
        "1.0.0-incubating",
        "1.0.0-1",
        "v1.1.0",
        "1.1.1.Final",
    ),
    *("1.4 LTS", "release-1.9", "k8s-1.10", "1.x", "v2", "2024-05-01", "2024-11"),
]
VERSIONS = [
    Listed("next", "", unreleased=True),
    Listed("2.0rc1", ""),
    Listed("1.7.0", "", aliases=("latest",)),
    Listed("1.6.2", "", aliases=("lts",), status="supported", until="2999-01-01"),
    Listed("1.6.0", "", status="supported", until="2001-01-01"),
    Listed("1.0.0-incubating", "", status="ended"),
    Listed("legacy", ""),
]


def test_names_stand_in_the_order_that_people_mean():
    assert sorted(random.Random(1).sample(OLDEST_FIRST, len(OLDEST_FIRST)), key=release_order) == OLDEST_FIRST
    assert list(filter(is_prerelease, OLDEST_FIRST)) == OLDEST_FIRST[3:10]
    assert not any(map(number_of, ("main", "feature-2fa", "fix-12-login", "dev")))


def test_pep_440_names_keep_their_order():
    rng = random.Random(2)
    endings = ["", "", "a1", "b2", "rc1", "rc10", ".dev3", ".post1", "rc1.dev1", ".post1.dev2", "rc1.post1"]
    names = [".".join(rng.choices("012", k=rng.randint(1, 3))) + rng.choice(endings) for _ in range(400)]
    assert [Version(name) for name in sorted(names, key=release_order)] == sorted(map(Version, names))


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        ("<=1.6", "1.6.2 1.6.0 1.0.0-incubating"),
        ("<=1.6.0", "1.6.0 1.0.0-incubating"),
        (">1.6 <2.0.0", "1.7.0"),
        (">=2", "next 2.0rc1"),
        (">2.0b1", "next 2.0rc1"),
        ("==1.6.*", "1.6.2 1.6.0"),
        ("~=1.6.1", "1.6.2"),
        ("<lts", "1.6.0 1.0.0-incubating legacy"),
        ("all,!=1.6,!=next", "2.0rc1 1.7.0 1.0.0-incubating legacy"),
        ("supported", "1.7.0 1.6.2"),
        ("supported,<1.7,legacy", "1.6.2 legacy"),
        ("1.7,lts", "1.7.0 1.6.2"),
    ],
)
def test_ranges(choice, names):
    assert [version.name for version in chosen_versions(VERSIONS, choice)] == names.split()


@pytest.mark.parametrize("choice", ["1.6", "3.0", "<nothing", ">=", "<0.1", ""])
def test_a_choice_that_is_unclear_or_empty_is_refused(choice):
    with pytest.raises(UsageError, match="the versions are next, "):
        chosen_versions(VERSIONS, choice)


@pytest.mark.parametrize(
    ("stored", "before"),
    [
        ("<=1.6", "1.6.0"),
        (">1.6", "next 2.0rc1 1.7.0 1.6.2"),
        (">=2.0", "next"),
        ("<1.2", ""),
        ("==1.6", "1.6.0"),
    ],
)
def test_a_stored_range_that_changes_its_meaning_comes_with_both_ranges_to_write(stored, before):
    same, new = re.findall('"(.*?)"', changed_meaning(stored, VERSIONS))
    assert [version.name for version in VERSIONS if holds(same, version, VERSIONS)] == before.split()
    assert all(holds(new, version, VERSIONS) == holds(stored, version, VERSIONS) for version in VERSIONS)
    assert not changed_meaning(same, VERSIONS) and not changed_meaning(new, VERSIONS)
