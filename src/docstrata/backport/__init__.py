"""Carry a change to other versions, and compare the texts that this needs."""
