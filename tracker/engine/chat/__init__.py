"""Reads the wishes in pasted chat, typed lines and players' requests.

Each step has a module, and works on what the step before it gave:

    messages   the text, split by speaker
    parts      the words of a line, each marked as a name, a verb, a time and so on
    clauses    the parts, split at commas, "and" and "then"
    drafts     the clauses that belong to one wish, gathered
    jobs, money, references   the values of each kind of wish, with its questions

`reader` runs these steps. It changes nothing: `edits.wishes` carries the wishes out.
"""
