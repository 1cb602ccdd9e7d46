"""Simulated players, who see only what a person at the table would."""
