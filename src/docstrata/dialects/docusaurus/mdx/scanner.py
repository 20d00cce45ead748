"""Finds where a JSX tag, a comment or a piece of JavaScript ends."""

import re

from docstrata.dialects.docusaurus.mdx.tree import Attribute, Line, PastLimit, Tag

STRING = r"""'(?>[^'\\\n]|\\.)*+'|"(?>[^"\\\n]|\\.)*+"|`(?>[^`\\]|\\[\s\S])*+`"""
_SCRIPT_MARK = re.compile(r"""[][(){}'"`]|/\*|(?<![^\s{,;])//|\n[ \t]*(?=\n)""")
_STRING = re.compile(STRING)
_NAME = re.compile(r"<(/?)([A-Za-z][\w.-]*+(?=[\s/>])|(?=>))")
_ATTRIBUTE = re.compile(r"\s*+(?:(/?\s*+>)|([A-Za-z_:@][\w:.-]*+)(\s*+=\s*+)?|(?=\{))")
_UNQUOTED = re.compile(r"(?>[^\s\"'<>`/]|/(?!>))++")


class Scanner:
    """This reads ahead in one text.

    Searches that find no end count towards a limit, so that time stays linear.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._credit = 100_000 + 16 * len(text)

    def find(self, closer: str, start: int) -> int:
        """Return the offset after the next `closer`, or 0."""
        found = self.text.find(closer, start)
        if found < 0:
            self.waste(start, len(self.text), rate=50)
        return 0 if found < 0 else found + len(closer)

    def waste(self, start: int, end: int, rate: int = 1) -> None:
        self._credit -= (end - start) // rate
        if self._credit < 0:
            raise PastLimit(start, "too many brackets, quotes or comments are opened and never closed")

    def script_end(self, start: int, *, statements: bool = False) -> int:
        """Return the offset after the brace that closes the one at `start`, or 0.

        Statements end at the first blank line outside all brackets.
        """
        text, position, depth = self.text, start, 0
        while match := _SCRIPT_MARK.search(text, position):
            mark, position = match[0], match.end()
            if mark in "'\"`":
                # An apostrophe in JSX text opens no string.
                if mark == "'" and text[match.start() - 1].isalnum():
                    continue
                if string := _STRING.match(text, match.start()):
                    position = string.end()
                else:
                    self.waste(position, (mark != "`" and text.find("\n", position) + 1) or len(text))
            elif mark == "/*":
                position = self.find("*/", position) or position
            elif mark == "//":
                position = (text.find("\n", position) + 1 or len(text) + 1) - 1
            elif mark[0] == "\n":
                if statements and depth <= 0:
                    return match.start()
            elif statements or mark in "{}":
                depth += 1 if mark in "{[(" else -1
                if not depth and not statements:
                    return position
        if statements and depth <= 0:
            return len(text)
        self.waste(start, len(text))
        return 0

    def tag(self, start: int) -> Tag | None:
        text = self.text
        if not (name := _NAME.match(text, start)):
            return None
        position = name.end()
        attributes: list[Attribute] = []
        while match := _ATTRIBUTE.match(text, position):
            position = match.end()
            if match[1]:
                source = text[start:position]
                if name[1]:
                    return Tag(start, source, name[2], "close", ())
                return Tag(start, source, name[2], "open" if match[1] == ">" else "empty", tuple(attributes))
            if match[2] and not match[3]:
                attributes.append(Attribute(match[2], None, False))
                continue
            opener = text[position : position + 1]
            if opener in ("{", '"', "'"):
                end = self.script_end(position) if opener == "{" else self.find(opener, position + 1)
                if not end:
                    break
                value = Line(position + 1, text[position + 1 : end - 1])
            elif word := _UNQUOTED.match(text, position):
                value, end = Line(position, word[0]), word.end()
            else:
                break
            attributes.append(Attribute(match[2] or "", value, opener == "{"))
            position = end
        self.waste(start, position)
        return None
