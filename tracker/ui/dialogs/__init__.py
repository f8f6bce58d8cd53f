"""Dialogs, which open over a screen, and the parts that forms are built from."""
