"""Reads the wishes in pasted chat, typed lines and players' requests.

Each step has a module, and works on what the step before it gave:

    messages       splits the text by speaker, at its `headers`
    scanner        marks each word of a line as a name, a verb, a time and so on (`parts`)
    clauses        splits the parts at commas, "and" and "then"
    conversation   gathers the clauses of each wish into a draft
    values         reads each draft's values, by `jobs`, `money` and `references`
    rows           puts every clause into a row

`reader` runs these steps. It changes nothing: `edits.wishes` carries the wishes out.

Four promises hold for any text, and each has a module: nothing vanishes (`rows`), ready means that
every word was used (`unused`, `doubts`), nothing is done twice (`repeats`), and players read only what the GM
saw (`privacy`).
"""
