# The life cycle of an external URL's verdict. verdicts.py runs on this table.
name: verdict
initial: unchecked
transitions:
  - [unchecked, ok, alive]
  - [unchecked, redirected, moved]
  - [unchecked, missing, suspect]
  - [unchecked, busy, waiting]
  - [unchecked, refused, unknown]
  - [unchecked, private, skipped]
  - [suspect, ok, alive]
  - [suspect, redirected, moved]
  - [suspect, missing, dead]
  - [suspect, busy, waiting]
  - [suspect, refused, unknown]
  - [suspect, offline, unknown]
  - [suspect, private, skipped]
  - [waiting, ok, alive]
  - [waiting, redirected, moved]
  - [waiting, missing, suspect]
  - [waiting, busy, waiting]
  - [waiting, refused, unknown]
  - [waiting, exhausted, unknown]
  - [waiting, private, skipped]
