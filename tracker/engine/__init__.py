"""Every rule of the game, as plain dataclasses and functions."""
