"""A short sketch of a section's words, by which it is known again under another title.

The sketch is the smallest hashes of the distinct words (a bottom-k MinHash). It is stored with a version's
record, so two versions can be matched without reading their pages.
"""

import base64
import struct
import zlib
from bisect import bisect

SIZE = 32
"""The number of hashes in a sketch. A section with fewer distinct words is known exactly."""
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte > 127 else ord(" ") for byte in range(256))
_MOST_READ = 6000
"""The characters at a section's start that count. Long sections are mostly listings."""


def traits_of(text: str) -> str:
    """Sketch the words of a text, as a string for JSON."""
    smallest = sorted(map(zlib.crc32, words_of(text[:_MOST_READ])))[:SIZE]
    return base64.b64encode(struct.pack(f">{len(smallest)}H", *[each >> 16 for each in smallest])).decode()


def words_of(text: str) -> set[bytes]:
    """Return the distinct words of a text. Scripts that have no spaces count by pairs of characters."""
    words = set(text.lower().encode().translate(_WORD_BYTES).split())
    if text.isascii():
        return words
    for word in [word for word in words if not word.isascii()]:
        letters = word.decode()
        if max(letters) >= "\u2e80" and len(letters) > 2:
            words.remove(word)
            words.update(letters[at : at + 2].encode() for at in range(len(letters) - 1))
    return words


def hashes_in(traits: str) -> frozenset[int]:
    """Return the hashes that a sketch holds."""
    content = base64.b64decode(traits)
    return frozenset(struct.unpack(f">{len(content) // 2}H", content))


def likeness(one: frozenset[int], other: frozenset[int], ignored: frozenset[int] = frozenset()) -> float:
    """Estimate from two sketches the share of their words that the texts have in common, from 0 to 1."""
    if one.isdisjoint(other):
        return 0
    # A full sketch says nothing about the hashes beyond its largest.
    limit = min([max(sketch) if len(sketch) == SIZE else 0xFFFF for sketch in (one, other)])
    if ignored:
        one, other = one - ignored, other - ignored
    known = bisect(sorted([*one, *other]), limit)
    return 2 * len(one & other) / (known or 1)
