"""Many deals: solved in chunks, saved, and summed up."""
