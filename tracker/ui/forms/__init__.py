"""What each form asks, and the action that it calls."""
