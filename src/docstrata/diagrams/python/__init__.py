"""Reads machines of `transitions` and python-statemachine from Python source, which is never run."""
