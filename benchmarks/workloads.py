"""The inputs of the grid: each feature and shape, through each interface that it has.

Each function writes `count` items, `times` over, into a folder.
"""

import gzip
import json
import random
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import semgauge
from semgauge import parent, smatch
from tests import generate


class Workload(NamedTuple):
    paths: list  # that the floor parses
    command: list | None = None
    files: Callable | None = None
    memory: Callable | None = None
    single: Callable | None = None  # of an item's index
    piped: object = None  # the file that the command reads from standard input


def repeated(paths, times, compressed=False):
    for path in paths:
        data = path.read_bytes()
        if compressed:
            path, data = path.with_name(f"{path.name}.gz"), gzip.compress(data, 6)
        path.write_bytes(data * times)
        yield path


def flags(options):
    return [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()
    ]


def with_fields(tests, golds):
    """Gold files have an id and a sentence above each graph."""
    return tests, [f"# ::id d.{i}\n# ::snt {'a word ' * 6}{i}\n{x}" for i, x in enumerate(golds)]


def sentences(count, seed, nodes=12, errors=0.2):
    return with_fields(*generate.graph_pairs(count, nodes, errors, seed))


def cyrillic(count, seed):
    letters = str.maketrans(generate.LATIN, generate.CYRILLIC)
    return [
        [x.translate(letters) for x in side] for side in generate.graph_pairs(count, 12, 0.2, seed)
    ]


def uniform(count, seed, parent_of, concepts):
    """Graphs of 40 nodes with one role, and so many concepts."""
    rng = random.Random(seed)
    words = generate.Words(rng, concepts)
    edges = [(parent_of(node), "op", node) for node in range(1, 40)]
    golds = [(words.draw(40), edges) for _ in range(count)]
    tests = [generate.perturbed(rng, words, gold, 0.1) for gold in golds]
    return [[generate.penman_text(graph, rng=rng) for graph in side] for side in (tests, golds)]


def graphs(folder, count, times, seed, make=sentences, form="plain", **options):
    tests, golds = make(count, seed)
    test, gold = repeated(generate.write_graphs(folder, tests, golds), times, form == "gz")
    command = ["smatch", *flags(options), "-f", "-" if form == "pipe" else test, gold]
    if form == "pipe":
        return Workload([test, gold], command, piped=test)
    files = partial(smatch.score_files, test, gold, **options)
    if form == "gz":
        return Workload([test, gold], command, files)
    memory = partial(smatch.score, tests * times, golds * times, **options)
    return Workload(
        [test, gold], command, files, memory, lambda i: smatch.score(tests[i], golds[i], **options)
    )


def matrix(folder, count, times, seed):
    _, golds = generate.graph_pairs(500, 9, 0.2, seed)
    rows, columns = golds[: min(count, 200)] * times, golds[: max(count // 200, 1)]
    paths = generate.write_graphs(folder, rows * len(columns), columns * len(rows))
    return Workload(paths, memory=partial(smatch.pairwise, rows, columns))


def annotators(folder, count, times, seed):
    names = [f"s{number}" for number in range(count * times)]
    users = {user: [folder / user / f"{name}.txt" for name in names] for user in "abcd"}
    for number, paths in enumerate(users.values()):
        paths[0].parent.mkdir()
        texts, _ = generate.graph_pairs(count, 12, 0.1 + number / 1000, seed)
        for path, text in zip(paths, texts * times, strict=True):
            path.write_text(text, "utf-8")
    command = ["smatch-table", "--fd", folder, "--fl", generate.write_lines(folder / "ids", names)]
    paths = [path for some in users.values() for path in some]
    return Workload(paths, command, partial(smatch.agreement, users))


def examples(folder, count, times, seed, form="plain", convention="kaijuml", **shape):
    texts, references, tables = generate.parent_examples(count, seed=seed, **shape)
    write = generate.write_google_files if convention == "google" else generate.write_parent_files
    first, middle, last = write(folder, texts, references, tables)
    for path in (first, *middle, last) if form == "crlf" else ():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    first, *middle, last = paths = list(repeated([first, *middle, last], times, form == "gz"))
    options = {"convention": convention} | ({"format": "kaijuml"} if convention == "totto" else {})
    command = ["parent", *flags(options), "-p", first, "-r", *middle]
    if form == "pipe":
        return Workload(paths, [*command, "-t", "-"], piped=last)
    command, files = (
        [*command, "-t", last],
        partial(parent.score_files, first, middle, last, **options),
    )
    if form != "plain":
        return Workload(paths, command, files)
    score = partial(parent.score, convention=convention, references_layout="per_example")
    memory = partial(score, texts * times, references * times, tables * times)
    return Workload(
        paths, command, files, memory, lambda i: score([texts[i]], [references[i]], [tables[i]])
    )


def published(folder, count, times, seed, layout="kaijuml", outputs="txt", **options):
    """Raw outputs, against a data set in its own layout."""
    texts, references, tables = generate.raw_examples(count, seed)
    texts, references, tables = texts * times, references * times, tables * times
    gold, records = generate.write_data_set(folder, layout, references, tables)
    lines = texts if outputs == "txt" else [json.dumps({"generated": text}) for text in texts]
    first = generate.write_lines(folder / f"outputs.{outputs}", lines)
    separate = []
    if layout in ("kaijuml", "wikibio"):
        references = [texts[:1] for texts in references]
        separate = [generate.write_lines(folder / "references.txt", [x[0] for x in references])]
    score = partial(parent.score, references_layout="per_example", **options)
    return Workload(
        [first, *separate, gold],
        ["parent", *flags(options), "-p", first, "-t", gold, *["-r"] * len(separate), *separate],
        partial(parent.score_files, first, separate, gold, **options),
        partial(score, texts, references, records),
        lambda i: score([texts[i]], [references[i]], [records[i]]),
    )


def candidates(folder, count, times, seed):
    """Each of 20 candidates against each, for one table after another."""
    texts, _, tables = generate.raw_examples(20, seed)
    calls = max(count // 400, 1) * times
    path = generate.write_lines(folder / "pairs.txt", texts * 40 * calls)
    pairwise = partial(parent.pairwise, texts, tables[0])
    return Workload([path], memory=lambda **workers: [pairwise(**workers) for _ in range(calls)])


def page(folder, count, times, seed):
    """Two systems, compared on a page."""
    paths, command, *_ = examples(folder, count, times, seed)
    first, *references, tables = paths
    other = folder / "other.txt"
    other.write_bytes(references[0].read_bytes().replace(b"a ", b"e "))

    def files(**workers):
        results = parent.score_systems(
            [first, other], references, tables, keep_input=True, **workers
        )
        return semgauge.compare(results, **workers).to_html()

    return Workload([*paths, other], [*command, "-p", other, "--html", "page.html"], files)


# name: (the usual number of items, how to make them)
WORKLOADS = {
    "smatch": (2000, graphs),
    "smatch-long": (100, partial(graphs, make=partial(sentences, nodes=120))),
    "smatch-unrelated": (500, partial(graphs, make=partial(sentences, nodes=20, errors=None))),
    "smatch-cyrillic": (2000, partial(graphs, make=cyrillic)),
    "smatch-star": (
        50,
        partial(graphs, make=partial(uniform, parent_of=lambda _: 0, concepts=200)),
    ),
    "smatch-repetitive": (
        50,
        partial(graphs, make=partial(uniform, parent_of=lambda node: (node - 1) // 2, concepts=2)),
    ),
    "smatch-fine": (2000, partial(graphs, fine=True)),
    "smatch-hillclimb": (2000, partial(graphs, solver="hillclimb")),
    "smatch-gz": (2000, partial(graphs, form="gz")),
    "smatch-pipe": (2000, partial(graphs, form="pipe")),
    "smatch-pairwise": (20_000, matrix),
    "smatch-table": (100, annotators),
    "parent": (20_000, examples),
    "parent-references": (1000, partial(examples, references=45)),
    "parent-long": (500, partial(examples, length=1000, entries=200)),
    "parent-cyrillic": (20_000, partial(examples, alphabet=generate.CYRILLIC)),
    "parent-google": (20_000, partial(examples, convention="google")),
    "parent-totto": (7700, partial(examples, convention="totto", references=3)),
    "parent-gz": (20_000, partial(examples, form="gz")),
    "parent-crlf": (20_000, partial(examples, form="crlf")),
    "parent-pipe": (20_000, partial(examples, form="pipe")),
    **{
        f"parent-{name}": (20_000, partial(published, tokenize=name))
        for name in ("auto", "intl", "zh", "char")
    },
    **{
        f"parent-{name}": (10_000, partial(published, layout=name))
        for name in ("e2e", "webnlg", "dart", "wikibio")
    },
    "parent-bleu": (20_000, partial(published, bleu=True)),
    "parent-json-outputs": (20_000, partial(published, outputs="jsonl")),
    "parent-pairwise": (20_000, candidates),
    "parent-page": (20_000, page),
}
