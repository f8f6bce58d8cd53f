"""The few widgets that every screen is drawn with. None of them reads text as markup."""
