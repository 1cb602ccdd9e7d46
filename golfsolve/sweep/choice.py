from golfsolve.analysis.solve import ENGINES, Engine, batch_engine

__all__ = ["ENGINES", "Engine", "batch_engine"]
