from collections import Counter
from pathlib import Path

import numpy as np

from semgauge import kg
from semgauge.io import blocks


def test_several_systems_share_one_reading_of_each_side_file(tmp_path, monkeypatch):
    files = {
        "train.txt": "a\tr\tb\n",
        "valid.txt": "b\tr\tc\n",
        "test.txt": "a\tr\tc\n",
        "entities.txt": "a\nb\nc\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    np.save(tmp_path / "good.npy", [[0.0, 2.0, 1.0]])
    np.save(tmp_path / "poor.npy", [[3.0, 2.0, 1.0]])
    opened, open_input = Counter(), blocks.open_input

    def counting(path):
        opened[Path(path).name] += 1
        return open_input(path)

    monkeypatch.setattr("semgauge.io.inputs.open_input", counting)
    monkeypatch.setattr(blocks, "open_input", counting)
    results = kg.score_systems([tmp_path / "good.npy", tmp_path / "poor.npy"], dataset=tmp_path)
    assert {name: r.ranks.tolist() for name, r in results.items()} == {"good": [1], "poor": [2]}
    assert opened == dict.fromkeys(files, 1)
