"""The grid's inputs for link prediction and word similarity. See workloads.py."""

from functools import partial

import numpy as np

import semgauge
from benchmarks.workloads import Workload, flags
from semgauge import kg, wordsim
from tests import generate

KG = ["kg", "--no-figures", "--system-outputs"]
ENTITIES, RELATIONS, DIMENSIONS = 2000, 50, 100
LINES = {  # of a file of triples, from the ids of head, relation, tail and time
    "tsv": "e{0}\tr{1}\te{2}",
    "quoted": '"e{0}","r{1}","e{2}"',
    "openke": "{0} {2} {1}",
    "ntriples": "<urn:e{0}> <urn:r{1}> <urn:e{2}> .",
    "quadruples": "e{0}\tr{1}\te{2}\t2014-01-{3}",
}


def links(folder, count, times, seed, systems=1, form="ranks", **options):
    """Rows, with `true_rank`, with only their lists, or for both sides."""
    outputs = []
    for number in range(systems):
        rows = list(generate.link_prediction(count, skill=0.3 + number / 10, seed=seed))
        if form == "lists":
            rows = [{key: x for key, x in row.items() if key != "true_rank"} for row in rows]
        elif form == "both":
            rows += [row | {"predict": "head", "predictions": None} for row in rows]
        outputs.append((rows[::-1] if form == "reordered" and number else rows) * times)
    paths = [generate.write_rows(folder / f"{n}.json", rows) for n, rows in enumerate(outputs)]
    command, [rows, *_] = [*KG, *paths, *flags(options)], outputs
    if systems > 1:
        return Workload(paths, command, lambda **_: kg.compare(kg.score_systems(paths)).to_report())
    return Workload(
        paths,
        command,
        partial(kg.score_files, *paths, **options),
        lambda **_: kg.score(rows, **options),
        lambda index: kg.score([rows[index]], **options),
    )


def anyburl(folder, count, times, seed, **options):
    lines = []
    for row in generate.link_prediction(count, seed=seed):
        listed = "".join(f"{x}\t{1 / (2 + n // 2)}\t" for n, x in enumerate(row["predictions"]))
        lines += [" ".join(list(row.values())[:3]), f"Heads: {listed}", f"Tails: {listed}"]
    path = generate.write_lines(folder / "ranking.txt", lines * times)
    return Workload([path], [*KG, path, *flags(options)], partial(kg.score_files, path, **options))


def train_triples(folder, count, times, seed, form="tsv"):
    """A few rows, with many train triples in one of the formats."""
    ids = _facts(count * times, seed).tolist()
    lines = [LINES[form].format(*fact) for fact in ids]
    train = generate.write_lines(folder / "train.txt", [str(len(ids))] * (form == "openke") + lines)
    names = {"openke": "{} {} {}", "ntriples": "<urn:e{}> <urn:r{}> <urn:e{}>"}
    triples = [tuple(names.get(form, "e{} r{} e{}").format(*fact).split()) for fact in ids]
    keys = "gold_head", "gold_predicate", "gold_tail", "true_rank"
    rows = [dict(zip(keys, (*triple, 2), strict=True)) for triple in triples[:100]]
    path = generate.write_rows(folder / "rows.json", rows)
    return Workload(
        [path, train],
        [*KG, path, "--train", train],
        partial(kg.score_files, path, train=train),
        (lambda **_: kg.score(rows, train=triples)) if form == "tsv" else None,
    )


def matrices(folder, count, times, seed, dtype=np.float32, form="tsv"):
    """Scores for both sides: as files, and through a Ranker in batches."""
    rng, size = np.random.default_rng(seed), count * times
    facts = _facts(12 * size, seed)[:, : 4 if form == "quadruples" else 3]
    parts = dict(zip(("test", "valid", "train"), np.split(facts, [size, 2 * size]), strict=True))
    paths = [
        generate.write_lines(folder / f"{name}.txt", [LINES[form].format(*x) for x in ids.tolist()])
        for name, ids in parts.items()
    ]
    generate.write_lines(folder / "entities.txt", [f"e{number}" for number in range(ENTITIES)])
    scores = {x: rng.random((size, ENTITIES), np.float32).astype(dtype) for x in ("tail", "head")}
    tail, head = (folder / f"{side}.npy" for side in scores)
    np.save(tail, scores["tail"])
    np.save(head, scores["head"])

    def memory(**workers):
        ranker = kg.Ranker(*parts.values())
        for side, matrix in scores.items():
            for rows in (slice(first, first + 256) for first in range(0, size, 256)):
                ranker.add(matrix[rows], parts["test"][rows], side, **workers)
        return ranker.score(train=parts["train"])

    return Workload(
        [*paths, tail, head],
        [*KG, tail, "--head-outputs", head, "--dataset", folder],
        partial(kg.score_files, tail, head_outputs=head, dataset=folder),
        memory,
    )


def sampled(folder, count, times, seed):
    """OGB's protocol, with 500 negatives for each triple."""
    scores = np.random.default_rng(seed).random((count * times, 501), np.float32)
    np.save(path := folder / "scores.npy", scores)
    ranks = partial(kg.sampled_ranks, scores[:, 0].copy(), scores[:, 1:].copy())
    return Workload([path], memory=lambda **workers: kg.score_ranks(ranks(**workers)))


def frames(folder, count, times, seed, systems=1, has_gaps=False, **options):
    paths = []
    for name, rows in _data_sets(count * times, seed).items():
        for number in range(systems):
            scored = [
                (*row[:3], "" if has_gaps and place % 9 == number + 4 else row[3] ** (number + 1))
                for place, row in enumerate(rows)
            ]
            path = folder / f"measure{number}" / f"{name}-frame.csv"
            paths.append(generate.write_frame(path, scored))
    measures = list(dict.fromkeys(path.parent for path in paths))

    def files(**workers):
        results = wordsim.score_systems(measures, **options)
        return semgauge.compare(results, **workers).table() if systems > 1 else results

    return Workload(paths, ["wordsim", *measures, *flags(options)], files)


def vectors(folder, count, times, seed, form="text"):
    """Many vectors, as text, in binary, or with words that are found only in another case."""
    for name, rows in _data_sets(min(count, 4000), seed).items():
        generate.write_frame(folder / "sets" / f"{name}.csv", (row[:3] for row in rows))
    table = np.random.default_rng(seed).normal(0, 0.3, (count, DIMENSIONS)).round(5)
    letter = "W" if form == "capitals" else "w"
    mapping = {f"{letter}{i}": table[i % count] for i in range(count * times)}
    if form == "binary":
        rows = (f"{word} ".encode() + x.astype("<f4").tobytes() for word, x in mapping.items())
        path = folder / "vectors.bin"
        path.write_bytes(b"\n".join([f"{len(mapping)} {DIMENSIONS}".encode(), *rows]))
    else:
        lines = [" ".join(map(str, row)) for row in table.tolist()] * times
        path = generate.write_lines(folder / "vectors.txt", map("{} {}".format, mapping, lines))
    return Workload(
        [path],
        ["wordsim", "--vectors", path, "--datasets", folder / "sets"],
        lambda **_: wordsim.score(path, folder / "sets"),
        lambda **_: wordsim.score(mapping, folder / "sets"),
    )


class Encoder(dict):
    """Looks its vectors up, so that only semgauge's own work is timed."""

    def encode(self, texts):
        return np.array([self[text] for text in texts])


def rated_pairs(folder, count, times, seed, measure="encoder"):
    """Many pairs under a header, with further columns: as a file, and as a list."""
    size, words = count * times, min(count, 2000)
    pairs = generate.word_pairs(size, words, None, words=words, seed=seed)
    rows = [(a, b, "NVA"[i // 3 % 3], gold, abs(x)) for i, (a, b, gold, x) in enumerate(pairs)]
    header = "word1", "word2", "POS", "score", "SD"
    path = generate.write_frame(folder / "rated.csv", [header, *rows])
    table = np.random.default_rng(seed).normal(size=(words, 8)).round(3)
    encoder = Encoder({f"w{number}": vector for number, vector in enumerate(table)})
    lines = [" ".join([word, *map(str, vector)]) for word, vector in encoder.items()]
    file = generate.write_lines(folder / "vectors.txt", lines)
    command = ["wordsim", "--vectors", file, "--datasets", path, "--buckets", "POS"]
    score = partial(wordsim.score, encoder if measure == "encoder" else lambda a, b: hash(a + b))
    records = {"rated": [dict(zip(header, row, strict=True)) for row in rows]}
    return Workload(
        [path],
        command if measure == "encoder" else None,
        lambda **_: score(path),
        lambda **_: score(records),
    )


def _facts(count, seed):
    return np.random.default_rng(seed).integers(
        [ENTITIES, RELATIONS, ENTITIES, 28], size=(count, 4)
    )


def _data_sets(count, seed):
    size = {"words": min(count, 12_000), "seed": seed}
    few = max(count // 100, 5)
    return {
        "scores": list(generate.word_pairs(few, few, None, **size)),
        "types": list(generate.word_pairs(count, max(count // 100, 1), **size)),
    }


# name: (the usual number of items, how to make them)
WORKLOADS = {
    "kg": (20_000, links),
    "kg-lists": (20_000, partial(links, form="lists")),
    "kg-both-sides": (10_000, partial(links, form="both", macro=True)),
    "kg-compared": (20_000, partial(links, systems=2)),
    "kg-compared-reordered": (20_000, partial(links, systems=2, form="reordered")),
    "kg-anyburl": (10_000, anyburl),
    "kg-anyburl-ties": (10_000, partial(anyburl, ties="realistic")),
    **{f"kg-train-{form}": (100_000, partial(train_triples, form=form)) for form in LINES},
    "kg-matrices": (2000, matrices),
    "kg-matrices-half": (2000, partial(matrices, dtype=np.float16)),
    "kg-matrices-by-time": (2000, partial(matrices, form="quadruples")),
    "kg-sampled": (10_000, sampled),
    "wordsim": (40_000, frames),
    "wordsim-compared": (40_000, partial(frames, systems=2)),
    "wordsim-compared-gaps": (40_000, partial(frames, systems=2, has_gaps=True)),
    "wordsim-compared-skip": (40_000, partial(frames, systems=2, has_gaps=True, missing="skip")),
    "wordsim-vectors": (20_000, vectors),
    "wordsim-vectors-binary": (20_000, partial(vectors, form="binary")),
    "wordsim-vectors-capitals": (20_000, partial(vectors, form="capitals")),
    "wordsim-encoder": (20_000, rated_pairs),
    "wordsim-function": (20_000, partial(rated_pairs, measure="function")),
}
