"""What must hold of a campaign, whether it comes from a file, a form or a command.

Nothing here changes a record. `engine/normalise.py` does that.
"""
