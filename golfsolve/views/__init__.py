"""How answers look: as text for the terminal, and as charts."""
