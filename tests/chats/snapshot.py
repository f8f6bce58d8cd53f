"""Writes every reading of the labelled chats to a file: `python -m tests.chats.snapshot`.

The snapshot says what the reader does, and the labels say what it should do. After a change to the
reader, write the snapshot again and read its diff.
"""

from tests.chats.scoring import SETS, read_set

LEFT_OUT = ("kind", "status", "speaker", "words", "warnings", "question")


def row_lines(row):
    values = (f"{key}={value}" for key, value in row.items() if value and key not in LEFT_OUT)
    heading = " ".join(filter(None, (row["kind"], row.get("status"))))
    lines = [f"{heading} | {row['speaker']}: {row['words']}", " ".join(values), row.get("question")]
    return "\n    ".join(filter(None, lines))


def snapshot_of(read):
    paragraphs = ("\n".join(map(row_lines, rows)) for _, rows in read)
    return "\n\n".join(paragraphs) + "\n"


def main():
    for path in SETS:
        path.with_suffix(".readings").write_text(snapshot_of(read_set(path)), encoding="utf-8")


if __name__ == "__main__":
    main()
