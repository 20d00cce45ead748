"""When each section was added and dropped, by the names of versions and with authors' corrections."""

from collections.abc import Iterator
from typing import NamedTuple

from docstrata.core.findings import Finding, line_of
from docstrata.core.settings import Section, Settings
from docstrata.history.lookup import find_page
from docstrata.history.model import History
from docstrata.history.sections.timeline import Life, Timeline


class Age(NamedTuple):
    added: str | None
    """None for what the oldest version had, as nobody knows when that was added."""
    changed: str | None
    removed: str | None
    marks_added: bool
    """Readers are shown "Since"."""
    marks_removed: bool

    @property
    def is_marked(self) -> bool:
        return self.marks_added or self.marks_removed


class Ages:
    """Gives the age of each life of a timeline. No hidden version is named."""

    def __init__(self, settings: Settings, history: History, timeline: Timeline) -> None:
        self._timeline = timeline
        self._unreleased = {version.name for version in history.versions if version.unreleased}
        hidden = {version.name for version in history.versions if version.hidden}
        self._shown_from: list[str | None] = [None]
        for name in reversed(timeline.names):
            self._shown_from.insert(0, self._shown_from[0] if name in hidden else name)
        self._are_marked = settings.options.values.get("since") is not False
        self._corrections: dict[int, str | None] = {}
        self.findings: list[Finding] = []
        """Corrections that name no section."""
        if self._are_marked and settings.options.values.get("since") is not True:
            self._read_corrections(settings.options.section("since"), history)

    def of(self, number: int) -> Age:
        life = self._timeline.lives[number]
        added = self._name(life.added)
        removed = self._name(self._end_of(life))
        marks_added = life.arrived_alone and added is not None
        # The unreleased docs may still get it back.
        marks_removed = life.left_alone and removed is not None and removed not in self._unreleased
        if number in self._corrections:
            correction = self._corrections[number]
            added = correction or added
            marks_added, marks_removed = bool(correction), bool(correction) and marks_removed
        changed = self._name(life.changed)
        return Age(
            added, changed, removed, marks_added and self._are_marked, marks_removed and self._are_marked
        )

    def _end_of(self, life: Life) -> int | None:
        """Return the version that dropped a life's content, which a merge does not."""
        while life.heir is not None:
            life = self._timeline.lives[life.heir]
        return life.removed

    def _name(self, position: int | None) -> str | None:
        """Return the first version that readers see from a position on, unless it is the oldest."""
        name = None if position is None else self._shown_from[position]
        return None if name == self._shown_from[0] else name

    def _read_corrections(self, setting: Section, history: History) -> None:
        for key, value in setting.values.items():
            if value is not False and not isinstance(value, str):
                raise setting.error(key, f"must be a version's name in quotes, or false, not {value!r}")
            page_name, _, name = str(key).partition("#")
            if value and not name:
                raise setting.error(key, "must name a section, as in `guide/queues#limits`")
            lives = list(self._lives_named(history, page_name, name))
            self._corrections |= dict.fromkeys(lives, value or None)
            if not lives:
                cause = f"since names {key}, but no version has that {'section' if name else 'page'}"
                line = line_of(setting.text, *setting.path, str(key))
                self.findings.append(Finding(setting.file, line, cause, rule="since"))

    def _lives_named(self, history: History, page_name: str, name: str) -> Iterator[int]:
        """Find a page's section by anchor or title, or its entry by name. No name stands for all."""
        found = find_page(history, page_name)
        if not found:
            return
        identity = history.identity[found.version][found.page.url]
        # An anchor such as `example_1` passes between sections, so the newest copy that has it decides.
        for copy in reversed(self._timeline.copies):
            if copy.identity != identity:
                continue
            lives = [
                part.life
                for part in copy.parts
                if name in ("", part.title) or (name == part.anchor and not part.is_entry)
            ]
            yield from lives
            if lives and name:
                return
