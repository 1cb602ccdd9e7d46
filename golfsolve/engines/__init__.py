"""The compiled solvers and players. `choice` says which one takes a job."""
