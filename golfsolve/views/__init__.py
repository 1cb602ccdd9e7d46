"""How answers look: in the terminal, with rich, and in charts, with matplotlib."""
