# Written by `docstrata diagrams sync`. Each row is [source, event, target].
format: 1
initial: Queued
transitions:
- [Queued, start, Running]
- [Retrying, give up, Failed]
- [Retrying, retry, Queued]
- [Running, fail, Retrying]
- [Running, finish, Done]
