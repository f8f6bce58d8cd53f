"""Odds, the forecast and the planner: the same engine, played on copies with other dice."""
