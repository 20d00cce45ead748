# `docstrata version add` freezes the table in job/next.yml for each release.
title: The states of a job
file: job/state.go
direction: right
