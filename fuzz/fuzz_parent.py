"""Fuzzes PARENT's token encoder: every format and tokeniser, and Python objects."""

import json

from harness import fuzz, saved

from semgauge import parent
from semgauge.parent.formats import FORMATS
from semgauge.parent.settings import TOKENISERS


def target(data: bytes) -> None:
    mode = len(data)
    options = {
        "convention": ("kaijuml", "google", "totto")[mode // 4 % 3],
        "explain": mode % 5 == 0,
        "bleu": mode % 3 == 0,
        "n_jobs": 1,
    }
    if options["convention"] != "totto":
        options["tokenize"] = TOKENISERS[sum(data[:2]) % len(TOKENISERS)]
    if mode % 4 < 3:
        path, file_format = saved("lines", data), [None, *FORMATS][sum(data[-2:]) % 8]
        references = path if mode % 4 else None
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
