"""Batches as CSV files: `rows` spells them, `output` writes and resumes, `merge` reads back."""
