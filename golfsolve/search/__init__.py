"""A memoized depth-first search over bit-packed states, which solves any position of any game.

Read it in this order:

1. `encoding` packs a position into one integer.
2. `memo` remembers the states that have been searched.
3. `depth_first` is the loop.
4. `tables` lists what is worked out in advance. Its first hundred lines define the terms of:
5. `pruning`, which lists the plays worth trying, and argues that the others are safe to skip.

`searcher`, the entry point, lets that search take turns with `beam`, which finds good lines
quickly. `shortest` answers another question with the same encoding: which line removes certain
cards in the fewest moves.
"""
