"""A made-up versioned site. Between releases some pages are edited, and a few are added, moved or dropped."""

import json
import random
from pathlib import Path

import yaml
from peers import CONFIG

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_PAGES_IN_FOLDER = 20


def generate(
    folder: Path, versions: int, pages: int, dialect: str, edited: float = 0.1, seed: int = 1
) -> Path:
    """`edited` is the share of pages that each release changes; at 1 the versions share no page."""
    writer = _Writer(random.Random(seed), dialect)
    chance = writer.chance
    paths = ["index.md", *(writer.path(number, pages) for number in range(1, pages))]
    stable = paths[: max(1, pages // 2)]
    texts = {path: writer.page(path, stable) for path in paths}
    names = [f"{1 + number // 10}.{number % 10}" for number in range(versions - 1)]
    for index, target in enumerate([*(f"versioned_docs/version-{name}" for name in names), "docs"]):
        for path, text in texts.items():
            (folder / target / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / target / path).write_text(text)
        for path in chance.sample(sorted(texts), round(len(texts) * edited)):
            blocks = texts[path].split("\n\n")
            blocks[1] = writer.prose(40)
            texts[path] = writer.page(path, stable) if edited == 1 else "\n\n".join(blocks)
        for turn, path in enumerate(chance.sample(sorted(texts.keys() - set(stable)), pages // 100)):
            text, new = texts.pop(path), writer.path(pages * (index + 1) + turn, pages)
            texts[new] = text if turn % 2 else writer.page(new, stable)
    (folder / "versions.json").write_text(json.dumps(names[::-1]))
    config = CONFIG | {"plugins": ["search", {"docstrata": {"dialect": dialect}}]}
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(config))
    return folder / "mkdocs.yml"


class _Writer:
    def __init__(self, chance: random.Random, dialect: str) -> None:
        self.chance, self._dialect = chance, dialect
        self._words = ["".join(chance.choices(_SYLLABLES, k=chance.randint(1, 4))) for _ in range(3000)]

    def path(self, number: int, pages: int) -> str:
        folder = number % (pages // _PAGES_IN_FOLDER + 1)
        return f"guide-{folder // 8}/topic-{folder}/page-{number}.md"

    def prose(self, words: int) -> str:
        return " ".join(self.chance.choices(self._words, k=words)).capitalize()

    def page(self, path: str, targets: list[str]) -> str:
        blocks = [f"# {self.prose(3)}", self.prose(40), "## Overview"]
        for _ in range(self.chance.randint(2, 6)):
            link = f"[{self.prose(2)}]({'../' * path.count('/')}{self.chance.choice(targets)}#overview)"
            blocks += [f"{self.prose(50)}. {link}, **{self.prose(2)}** and `{self.prose(1)}`.", self._block()]
            blocks += [f"## {self.prose(3)}", self.prose(30)]
        return "\n\n".join(blocks) + "\n"

    def _block(self) -> str:
        rows = [(self.chance.choice(self._words), self.prose(3)) for _ in range(self.chance.randint(3, 8))]
        note = self.prose(20)
        return self.chance.choice(
            [
                "```yaml\n" + "".join(f"{key}: {value}\n" for key, value in rows) + "```",
                f"```json\n{json.dumps(dict(rows), indent=2)}\n```",
                "```python\n" + "".join(f"{key} = load({value!r})\n" for key, value in rows) + "```",
                "\n".join(f"- {key}: {value}" for key, value in rows),
                "\n".join(f"| {a} | {b} |" for a, b in [("Name", "Meaning"), ("---", "---"), *rows]),
                f":::note\n{note}\n:::" if self._dialect == "docusaurus" else f"!!! note\n    {note}",
            ]
        )
