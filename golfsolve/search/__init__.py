"""A memoized depth-first search over bit-packed states, which solves any position of any game.

Read it in this order:

1. `encoding` packs a position into one integer.
2. `memo` remembers the states that have been searched.
3. `depth_first` is the loop.
4. `pruning` lists the plays worth trying, and argues that the others are safe to skip.

The rest serves those four. `tables` holds what they look up, `beam` finds good lines quickly, and
`searcher`, the entry point, lets the searches take turns. `shortest` answers another question with
the same encoding: which line removes certain cards in the fewest moves.
"""
