"""What a GM can do to a campaign. Each function changes a `Play` and logs it, or refuses.

A refusal may leave the play half changed, so the caller throws that play away.
"""
