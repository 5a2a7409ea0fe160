"""The floor: parse files in plain Python, and score nothing. A folder stands for PARENT's three."""

import json
import os
import sys
from collections import deque


def parse(paths):
    for path in map(os.fspath, paths):
        if os.path.isdir(path):
            parse(
                [os.path.join(path, x) for x in ("tables.jl", "references.txt", "predictions.txt")]
            )
            continue
        if path.endswith(".npy"):
            __import__("numpy").load(path, mmap_mode="r").max()
            continue
        if path.endswith(".bin"):
            with open(path, "rb") as file:
                file.read()
            continue
        opener = __import__("gzip").open if path.endswith(".gz") else open
        with opener(path, "rt", encoding="utf-8") as lines:
            if path.endswith(".xml"):
                __import__("xml.etree.ElementTree").etree.ElementTree.parse(lines)
            elif path.endswith(".jsonl"):
                deque(map(json.loads, lines), maxlen=0)
            elif ".json" in path:
                json.load(lines)
            elif ".csv" in path:
                deque((line.split(";") for line in lines), maxlen=0)
            else:
                deque(map(json.loads if ".jl" in path else str.split, lines), maxlen=0)


if __name__ == "__main__":
    parse(sys.argv[1:])
