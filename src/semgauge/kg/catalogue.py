"""A data set's files: those of a named one, or those in a folder."""

from __future__ import annotations

import os
from itertools import chain
from pathlib import Path

from semgauge.errors import InputError
from semgauge.io.datasets import RemoteFile, canonical_name, fetch
from semgauge.io.inputs import FilePath, protect_input

_VILLMOW = "villmow/datasets_knowledge_embedding/9e392453d6804d1f51c13e5650ae58ed48b638d5"
_CODEX = "tsafavi/codex/3132e426c2a6b643b70bad679905a3a6270be440"
PARTS = {
    "train": ["train", "train2id"],
    "valid": ["valid", "validation", "dev", "valid2id"],
    "test": ["test", "test2id"],
    "labels": ["entity2wikidata", "labels"],
    "entities": ["entities", "entity2id"],
    "relations": ["relations", "relation2id"],
}
_SUFFIXES = (".tsv", ".txt", ".csv", ".json", ".jsonl", ".dict", ".nt", "")


def _files(repository: str, folder: str, name: str, **sums: str) -> dict[str, RemoteFile]:
    files = {part: "entity2wikidata.json" if part == "labels" else f"{part}.txt" for part in sums}
    return {
        part: RemoteFile(repository, f"{folder}/{file}", f"{name}/{file}", sums[part])
        for part, file in files.items()
    }


NAMED = {
    "fb15k237": {
        "train": RemoteFile(_VILLMOW, "FB15k-237/train.txt", "FB15k-237/train.txt", None, 272_115),
        **_files(
            _VILLMOW,
            "FB15k-237",
            "FB15k-237",
            valid="749cbe9d923bac7b9354da5614ecfed2e0220256d442c3e04a6b303db1f273d9",
            test="e2e35e8e6113de220140b6f44dc71a5207b0fc6872d575e874aefe13259b655b",
            labels="80e74bb002fb9ca0ecd3d63879a3a51121db855d312a101917a1ffb6aed2fea9",
        ),
    },
    "wn18rr": _files(
        _VILLMOW,
        "WN18RR/original",
        "WN18RR",
        train="038612e783c215ee5f3ca9fbfca27b8d0739be1028fe4ee7c174aecf0b83d5df",
        valid="453ce7202afa58094a04d2b1560ee2b02660f1c260b32ce6651c8ccedd1028ab",
        test="0383bceaaa1096cf3c03ec021ed0048068e2355dbfc0239b292cefdac821cec5",
    ),
    "codexs": _files(
        _CODEX,
        "data/triples/codex-s",
        "codex-s",
        train="64f93b7f314f3936a6f65739721429db3f6a7c8f5a1e1104ec3bb544f7434f59",
        valid="3831c0e57daef03c3a18cdd1a72e370b496f696c5218883d35c7d2ab8a6a772c",
        test="27127fcb34688c4778e88a39ef3c9b540807da846021e9d9685660ac1838aca1",
    ),
}


def find(dataset: FilePath, part: str) -> Path | None:
    """A data set's file for one of `PARTS`, if it has one."""
    if os.path.isdir(dataset):
        files = {path.name.lower().removesuffix(".gz"): path for path in Path(dataset).iterdir()}
        for path in files.values():  # even if this run does not read it
            if path.name.lower().partition(".")[0] in chain(*PARTS.values()):
                protect_input(path)
        names = (stem + suffix for stem in PARTS[part] for suffix in _SUFFIXES)
        found = (files[name] for name in names if name in files and not files[name].is_dir())
        return next(found, None)
    if (name := canonical_name(os.fspath(dataset))) not in NAMED:
        cause = "this is neither a folder nor a known data set (fb15k_237, wn18rr, codex_s)"
        raise InputError(cause, os.fspath(dataset))
    return fetch(NAMED[name][part]) if part in NAMED[name] else None
