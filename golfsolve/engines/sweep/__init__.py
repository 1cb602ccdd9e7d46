"""Small layouts without a search: every tableau in turn, for many deals at once."""
