"""PARENT's baseline: parse a folder's three files in plain Python, and score nothing."""

import json
import sys
from collections import deque
from pathlib import Path

if __name__ == "__main__":
    for path in map(Path(sys.argv[1]).joinpath, ["tables.jl", "references.txt", "predictions.txt"]):
        with path.open(encoding="utf-8") as lines:
            deque(map(json.loads if path.suffix == ".jl" else str.split, lines), maxlen=0)
