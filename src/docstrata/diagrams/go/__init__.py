"""Reads looplab/fsm tables from Go source, by working out the values that the program would have."""
