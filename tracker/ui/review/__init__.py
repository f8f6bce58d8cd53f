"""The review, on which pasted chat, typed lines and players' requests are settled.

`state` has what each key does, and `screen` only draws that and asks for what is typed.
"""
