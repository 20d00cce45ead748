# Written by `docstrata diagrams sync`. Each row is [source, event, target].
format: 1
initial: Queued
transitions:
- [Queued, start, Running]
- [Running, fail, Failed]
- [Running, finish, Done]
