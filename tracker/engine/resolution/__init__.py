"""How work is resolved: one attempt, one job's life, and the clock that runs them all."""
