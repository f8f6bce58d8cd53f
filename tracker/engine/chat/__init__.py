"""Reads the wishes in pasted chat, typed lines and players' requests.

Each step has a module, and works on what the step before it gave:

    messages       splits the text by speaker
    scanner        marks each word of a line as a name, a verb, a time and so on (`parts`)
    clauses        splits the parts at commas, "and" and "then"
    conversation   gathers the clauses of each wish into a draft, and leaves out small talk
    jobs, money, references   read the values of each kind of wish
    questions      asks about whatever is left over

`reader` runs these steps. It changes nothing: `edits.wishes` carries the wishes out.
"""
