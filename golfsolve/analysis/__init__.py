"""A position becomes an answer."""
