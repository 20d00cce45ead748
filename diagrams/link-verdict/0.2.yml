# Written by `docstrata diagrams sync`. Each row is [source, event, target].
format: 1
initial: unchecked
transitions:
- [suspect, busy, waiting]
- [suspect, missing, dead]
- [suspect, offline, unknown]
- [suspect, ok, alive]
- [suspect, private, skipped]
- [suspect, redirected, moved]
- [suspect, refused, unknown]
- [unchecked, busy, waiting]
- [unchecked, missing, suspect]
- [unchecked, ok, alive]
- [unchecked, private, skipped]
- [unchecked, redirected, moved]
- [unchecked, refused, unknown]
- [waiting, busy, waiting]
- [waiting, exhausted, unknown]
- [waiting, missing, suspect]
- [waiting, ok, alive]
- [waiting, private, skipped]
- [waiting, redirected, moved]
- [waiting, refused, unknown]
