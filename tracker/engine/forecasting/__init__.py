"""Odds, the forecast and the planner. Each plays the usual rules on copies of the campaign."""
