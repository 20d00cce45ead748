"""Seeded trials of soundness. scripts/soundness runs many rounds, and test_trials.py a few."""
