"""The search, which solves any position of any game and gives the moves.

Beam searches find good lines quickly, and a depth-first search proves them best. The entry point is
`searcher.Searcher`. docs/engines.md has a glossary, and a worked example of a state.
"""
