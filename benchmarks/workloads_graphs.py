"""The grid's workloads for Smatch's further formats and conventions; see workloads.py."""

import json
import random
import re
from functools import partial

from benchmarks.workloads import Workload, flags, graphs
from semgauge import smatch
from tests import generate

SENTENCES = 20  # of a document


def scored(paths, tests, golds, **options):
    """`tests` and `golds` are the items of those files, or folders, as strings."""
    inputs = [x for path in paths for x in (sorted(path.iterdir()) if path.is_dir() else [path])]
    return Workload(
        inputs,
        ["smatch", *flags(options), "-f", *paths],
        partial(smatch.score_files, *paths, **options),
        partial(smatch.score, tests, golds, **options),
        lambda index: smatch.score(tests[index], golds[index], **options),
    )


def model_output(folder, count, times, seed, form="jsonl", **options):
    """With `repair`, every other graph stands in a code fence and lacks its last parenthesis."""
    tests, golds = (side * times for side in generate.graph_pairs(count, 12, 0.2, seed))
    if options.get("repair"):
        tests[::2] = [f"Here it is:\n```\n{graph[:-1]}\n```" for graph in tests[::2]]
    _, gold = generate.write_graphs(folder, tests, golds)
    lines = [json.dumps({"output": x}) if form == "jsonl" else " ".join(x.split()) for x in tests]
    test = generate.write_lines(folder / f"outputs.{form}", lines)
    return scored([test, gold], tests, golds, **options)


def shuffled(folder, count, times, seed):
    tests, golds = (
        [f"# ::id d.{number}\n{graph}" for number, graph in enumerate(side * times)]
        for side in generate.graph_pairs(count, 12, 0.2, seed)
    )
    random.Random(seed).shuffle(tests)
    paths = generate.write_graphs(folder, tests, golds)
    return scored(paths, tests, golds, pair_by="id")._replace(single=None)


def sbn(folder, count, times, seed, **options):
    rng = random.Random(seed)
    words = generate.Words(rng, 2000)

    def clause(number):
        role = rng.choice(["Agent", "Theme", "Time", "AttributeOf"])
        edge = f" {role} -{rng.randint(1, min(number, 3))}" if number else ""
        return f"{words.draw(1)[0]}.n.01{edge}" + " CONTINUATION <1" * (number % 8 == 7)

    clauses = [list(map(clause, range(12))) for _ in range(count)]
    changed = [[clause(n) if rng.random() < 0.2 else x for n, x in enumerate(y)] for y in clauses]
    tests, golds = (list(map(" ".join, side)) * times for side in (changed, clauses))
    paths = map(generate.write_lines, (folder / "test.txt", folder / "gold.sbn"), (tests, golds))
    return scored(list(paths), tests, golds, format="sbn", **options)


def _documents(count, seed):
    """For each side and document: its sentences' graphs, whose variables start with sN."""

    def renamed(graph, number):
        names = set(re.findall(r"\((\S+) /", graph))
        pattern = r"(?<=\()\S+|(?<=\s)(?<!/ )[^\s()]+"
        return re.sub(pattern, lambda x: f"s{number}{x[0]}" if x[0] in names else x[0], graph)

    return [
        [
            [renamed(graph, n) for n, graph in enumerate(side[first : first + SENTENCES], 1)]
            for first in range(0, len(side), SENTENCES)
        ]
        for side in generate.graph_pairs(count * SENTENCES, 12, 0.2, seed)
    ]


def docamr(folder, count, times, seed, **options):
    def document(sentences):
        """Most roots are mentions of one chain."""
        chained = [f"{x[:-1]} :coref-of c)" if n % 3 else x for n, x in enumerate(sentences)]
        chained[0] = f"{sentences[0][:-1]} :coref-of (c / coref-entity))"
        return f"(d / document {' '.join(f':snt{n} {x}' for n, x in enumerate(chained, 1))})"

    tests, golds = (list(map(document, side)) * times for side in _documents(count, seed))
    return scored(generate.write_graphs(folder, tests, golds), tests, golds, **options)


def umr(folder, count, times, seed, **options):
    def document(sentences):
        roots = ["document-creation-time", *[graph[1:].split()[0] for graph in sentences]]
        return "".join(
            f"# :: snt{n}\n# sentence level graph:\n{graph}\n# document level annotation:\n"
            f"(s{n}s0 / sentence :temporal (({roots[n - 1]} :before {roots[n]}))\n"
            f"    :modal ((root :modal author) (author :full-affirmative {roots[n]})))\n\n"
            for n, graph in enumerate(sentences, 1)
        )

    sides = [list(map(document, side)) * times for side in _documents(count, seed)]
    paths = folder / "test", folder / "gold"
    for path, texts in zip(paths, sides, strict=True):
        path.mkdir()
        for number, text in enumerate(texts):
            (path / f"{number:05}.umr").write_text(text, "utf-8")
    return scored(paths, *sides, format="umr", **options)


# name: (the usual number of items, how to make them)
WORKLOADS = {
    "smatch-generic": (2000, partial(graphs, convention="generic")),
    "smatch-smatchpp": (2000, partial(graphs, convention="smatchpp")),
    "smatch-jsonl": (2000, partial(model_output, on_error="zero", macro=True)),
    "smatch-lines": (2000, partial(model_output, form="txt", format="lines")),
    "smatch-repair": (2000, partial(model_output, repair=True)),
    "smatch-by-id": (2000, shuffled),
    "smatch-sbn": (2000, sbn),
    "smatch-pmb-5": (2000, partial(sbn, convention="pmb-5")),
    "smatch-docamr": (50, partial(docamr, sentence_bound=True)),
    "smatch-docamr-coref": (50, partial(docamr, coref_subscore=True)),
    "smatch-umr": (100, umr),
    "smatch-umr-document": (50, partial(umr, document=True)),
}
