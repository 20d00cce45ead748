"""Properties of the merge, on seeded random pages."""

import random

import pytest

from docstrata.backport.align import hunks, words_of
from docstrata.backport.merge import merge
from docstrata.backport.word_diff import word_diff

COMMON = ["", "", "```", "}", "- item", "the same line"]


def random_page(rng, size=25):
    return [
        rng.choice(COMMON) if rng.random() < 0.5 else " ".join(f"w{rng.randrange(500)}" for _ in range(7))
        for _ in range(size)
    ]


def edited(rng, lines):
    lines = list(lines)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(lines))
        words = lines[at].split(" ")
        words[rng.randrange(len(words))] = f"new{rng.randrange(10**6)}"
        lines[at : at + 1] = rng.choice([[], [" ".join(words)], [lines[at], *random_page(rng, 2)]])
    return lines


def text(lines):
    return "".join(line + "\n" for line in lines)


def cases(count=1500):
    for seed in range(count):
        rng = random.Random(seed)
        base = random_page(rng)
        yield text(base), text(edited(rng, base)), text(edited(rng, base))


def test_hunks_turn_one_text_into_the_other():
    for base, new, _ in cases(300):
        before, after = words_of(base), words_of(new)
        for start, end, new_start, new_end in reversed(hunks(before, after)):
            before[start:end] = after[new_start:new_end]
        assert "".join(before) == new


def test_a_word_diff_holds_both_texts():
    for base, new, _ in cases(300):
        for passage in word_diff(base, new):
            for whole, line, other in ((base, passage.old_line, "added"), (new, passage.new_line, "removed")):
                side = "".join(piece.text for piece in passage.pieces if piece.kind != other)
                assert "".join(whole.splitlines(keepends=True)[line - 1 :]).startswith(side)


def test_a_side_without_changes_gives_the_other():
    for base, new, target in cases(300):
        assert merge(base, new, base) == merge(base, new, new) == new
        assert merge(base, base, target) == target


def test_a_merge_keeps_the_words_of_both_sides_and_a_second_one_changes_nothing():
    merged_count = 0
    for base, new, target in cases():
        if isinstance(merged := merge(base, new, target), str):
            merged_count += 1
            for word in {*new.split(), *target.split()}:
                if word.startswith("new"):
                    assert merged.split().count(word) == 1
            again = merge(base, new, merged)
            assert again == merged or not isinstance(again, str)
    assert merged_count > 700


def test_line_ends_and_the_bom_make_no_difference_and_stay():
    for base, new, target in cases(300):
        plain = merge(base, new, target)
        windows = merge(base, "\ufeff" + new.replace("\n", "\r\n"), "\ufeff" + target.replace("\n", "\r\n"))
        assert windows == ("\ufeff" + plain.replace("\n", "\r\n") if isinstance(plain, str) else plain)


@pytest.mark.parametrize(
    ("base", "new", "target", "merged"),
    [
        ("Open the panel at port 80.\n", "Open the panel at port 81.\n", "Visit the panel at port 80\n", None),
        ("Open the panel at port 80 now\n", "Open the panel at port 81 now\n", "See the panel at port 80 now\n", "See the panel at port 81 now\n"),
        ("a: 1\nb: 2\n", "a: 5\nb: 2\n", "a: 1\nb: 7\n", "a: 5\nb: 7\n"),
        ("one\r\ntwo\nthree\r\n", "one\ntwo\nmore\nthree\n", "one\r\ntwo\nthree", "one\r\ntwo\nmore\nthree"),
        ("调度器会选择节点，然后绑定。\n", "调度器会选择节点，然后启动。\n", "控制器会选择节点，然后绑定。\n", "控制器会选择节点，然后启动。\n"),
        ("See https://a.example/1.0/x here\n", "See https://a.example/1.0/y here\n", "See https://b.example/1.0/x here\n", None),
        ("Restart it if a node fails badly\n", "Restart it if the node fails badly\n", "Nothing like that: if a node ever joins again\n", None),
    ],
)  # fmt: skip
def test_examples(base, new, target, merged):
    result = merge(base, new, target)
    assert result == merged if merged else not isinstance(result, str)


def test_a_passage_that_the_target_has_elsewhere_is_not_added_again():
    note = "Mind that this needs a restart.\n\n"
    base, target = "First.\n\nSecond.\n\nThird.\n", f"First.\n\nSecond.\n\n{note}Third.\n"
    assert merge(base, base.replace("Second", note + "Second"), target) == target


OPTION = "# Options\n\n{}\n\nIt has a default.\n\nType: int\n\nDefault: {}\n".format


@pytest.mark.parametrize(
    ("ours", "theirs", "is_same"),
    [
        ("## retries", "## timeout", False),
        ("retries\n-------", "timeout\n-------", False),
        ("## retries\n\n### Value", "## timeout\n\n### Value", False),
        ("## retries", "## retries\n\n### In old clusters", False),
        ("## C++", "## C#", False),
        ('<TabItem value="linux">', '<TabItem value="windows">', False),
        ("## retries", "### 2. `Retries` {#retries}", True),
        ("## retries", "## Jobs\n\n### retries", True),
        ("```\n# retries\n```", "```\n# timeout\n```", True),
        ('=== "Linux"\n\n    Text.', '=== "Windows"\n\n    Text.', True),
    ],
)
def test_an_edit_lands_only_under_the_heading_that_it_was_made_under(ours, theirs, is_same):
    merged = merge(OPTION(ours, 10), OPTION(ours, 3), OPTION(theirs, 10))
    assert merged == OPTION(theirs, 3) if is_same else "was made under" in merged[0].reason


def test_a_new_section_may_follow_another_one_than_in_the_edit():
    section = "\n## workers\n\nThreads.\n"
    ours, theirs = OPTION("## retries", 10), OPTION("## timeout", 10)
    assert merge(ours, ours + section, theirs) == theirs + section
