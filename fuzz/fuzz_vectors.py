"""Fuzzes the reader of word vectors, in the text and the binary formats."""

from harness import fuzz, saved

from semgauge.wordsim import vector_files

WORDS = ["boat", "ship", "a", "é", "a-word-that-is-longer-than-a-key"]
WORDS += list(map(vector_files.loose_key, WORDS))


def target(data: bytes) -> None:
    vector_files.read_vectors(saved("vectors", data), WORDS)


if __name__ == "__main__":
    vector_files.BLOCK_BYTES = 16
    fuzz(target)
