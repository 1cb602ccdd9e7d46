"""A game under way: its state, its commands and its saved form."""
