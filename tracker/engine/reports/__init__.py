"""What the GM is shown, shared by screens and commands. Nothing here changes a campaign."""
