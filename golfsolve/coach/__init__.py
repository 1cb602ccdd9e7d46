"""The coach: a game under way, with advice. Nothing here prints, or needs a terminal.

A `session.Session` acts on each line that a player types, which `typed` reads. Its
`advice.Coach` advises on the current `attempt.Attempt`, and `saved_games` stores the game.
"""
