"""Fuzzes PARENT's token encoder: lines, delimited tables, JSON tables and Python objects."""

import json

from harness import fuzz, saved

from semgauge import parent


def target(data: bytes) -> None:
    mode = len(data)
    options = {
        "convention": ("kaijuml", "google", "totto")[mode // 4 % 3],
        "explain": mode % 5 == 0,
        "n_jobs": 1,
    }
    if mode % 4 < 3:
        path, file_format = saved("lines", data), ("kaijuml", "google", "totto")[mode % 4]
        references = None if file_format == "totto" else path
        parent.score_files(path, references, path, format=file_format, **options)
        return
    text = data.decode(errors="surrogateescape")
    try:
        value = json.loads(text.partition("\n")[0])
    except (ValueError, RecursionError):
        value = [(text, text.split(" "))]
    prediction, reference = (
        (value, text) if mode % 7 == 0 else (text, value if mode % 7 == 1 else text)
    )
    parent.score([prediction], [reference], [value], **options)


if __name__ == "__main__":
    fuzz(target)
