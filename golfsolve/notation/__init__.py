"""Boards, decks, moves and games, from text and back."""
