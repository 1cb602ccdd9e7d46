"""Any position of any game, with its moves: beams to find lines, depth first to prove them."""
