"""The wording that screens, commands and the recap share. Nothing here changes a campaign."""
