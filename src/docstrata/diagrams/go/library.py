"""Describes as much of looplab/fsm and of the standard library as tables are built with.

A function with no body here is one of `NATIVE`, or of the fmt functions in calls.py.
"""

from collections.abc import Callable

FSM = "github.com/looplab/fsm"
SOURCES = {
    FSM: """
        type EventDesc struct { Name string; Src []string; Dst string }
        type Events []EventDesc
    """,
    "sync": """
        type Once struct { done bool }
        func (o *Once) Do(f func()) { if !o.done { o.done = true; f() } }
        type Mutex struct {}
        func (m *Mutex) Lock() {}
        func (m *Mutex) Unlock() {}
        func OnceValue(f any) any { return f }
    """,
    "fmt": """
        func Sprintf(format string, values ...any) string
        func Sprint(values ...any) string
    """,
    "strconv": """
        func Itoa(i int) string
    """,
    "strings": """
        func ToUpper(s string) string
        func ToLower(s string) string
        func TrimSpace(s string) string
        func TrimPrefix(s, prefix string) string
        func TrimSuffix(s, suffix string) string
        func HasPrefix(s, prefix string) bool
        func HasSuffix(s, suffix string) bool
        func Split(s, separator string) []string
        func Fields(s string) []string
        func Join(items []string, separator string) (s string) {
            for i, item := range items { if i > 0 { s += separator }; s += item }
            return
        }
        func ReplaceAll(s, old, with string) string { return Join(Split(s, old), with) }
    """,
    "slices": """
        func Clone(items any) any { return append(items[:0:0], items...) }
        func Concat(lists ...any) any {
            all := lists[0][:0:0]
            for _, items := range lists { all = append(all, items...) }
            return all
        }
        func Contains(items any, wanted any) bool {
            for _, item := range items { if item == wanted { return true } }
            return false
        }
    """,
}


def _each_letter(change: Callable[[str], str]) -> Callable[[bytes], bytes]:
    """Return a function that changes case as Go does: one letter becomes one letter, so ß stays."""
    return lambda s: "".join(change(c) if len(change(c)) == 1 else c for c in s.decode()).encode()


NATIVE: dict[str, Callable[..., object]] = {
    "Itoa": lambda number: b"%d" % number,
    "ToUpper": _each_letter(str.upper),
    "ToLower": _each_letter(str.lower),
    "TrimSpace": lambda s: s.decode().strip().encode(),
    "TrimPrefix": bytes.removeprefix,
    "TrimSuffix": bytes.removesuffix,
    "HasPrefix": bytes.startswith,
    "HasSuffix": bytes.endswith,
    "Split": bytes.split,
    "Fields": lambda s: [word.encode() for word in s.decode().split()],
}
READ_ONLY = frozenset({"fmt", "log", "log/slog", "strings", "strconv", "errors", "go.uber.org/zap", FSM})
"""Packages that change nothing that they are given."""
