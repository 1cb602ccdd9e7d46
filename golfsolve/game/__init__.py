"""The games in plain Python: frozen values that own all the rules."""
