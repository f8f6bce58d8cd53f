"""The screen on which the GM reads the recap, adds notes to it, and posts, copies or saves it."""
