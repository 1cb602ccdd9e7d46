from golfsolve.sweep import best_scores as best_scores
