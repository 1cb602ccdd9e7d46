"""The sweep, which finds the best scores of many deals at once, with no search.

It visits every tableau of a small layout in turn, with one deal in each lane of a vector. The entry
point is `runner.best_scores`. docs/engines.md has a glossary, and a worked example.
"""
