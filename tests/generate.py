"""Seeded random inputs with roughly the statistics of real ones, for tests and benchmarks."""

import json
import random
import string
from itertools import accumulate

ROLES = {"ARG1": 26, "ARG0": 16, "mod": 11, "ARG2": 8, "op1": 6, "op2": 4, "ARG1-of": 7}
ROLES |= {"ARG0-of": 4, "name": 4, "time": 3, "location": 3, "manner": 2, "degree": 2, "poss": 2}
LATIN = string.ascii_lowercase
CYRILLIC = "".join(map(chr, range(0x430, 0x44A)))


class Words:
    """A vocabulary with Zipf's frequencies, whose common words are short."""

    def __init__(self, rng, size, alphabet=LATIN):
        self.rng = rng
        self.words = [
            "".join(rng.choices(alphabet, k=rng.randint(1, 3) if rank < 20 else rng.randint(3, 10)))
            for rank in range(size)
        ]
        self.weights = list(accumulate(1 / (rank + 2) for rank in range(size)))

    def draw(self, count):
        return self.rng.choices(self.words, cum_weights=self.weights, k=count)


def random_graph(rng, words, size):
    """(concepts, edges): each node but the first has an edge from its parent, listed first."""
    concepts = words.draw(size)
    roles = rng.choices(list(ROLES), list(ROLES.values()), k=size + size // 10)
    edges = [(max(0, i - 1 - int(rng.expovariate(0.5))), roles.pop(), i) for i in range(1, size)]
    for role in roles[1:]:
        source = rng.randrange(size)
        edges.append((source, role, max(0, source - rng.randint(2, 8))))
    return concepts, edges


def perturbed(rng, words, graph, rate):
    """The graph as a parser might give it, with some concepts, roles and parents wrong."""
    concepts, edges = graph
    concepts = [words.draw(1)[0] if rng.random() < rate else concept for concept in concepts]
    return concepts, [
        (
            max(0, source - 1) if rng.random() < rate / 2 else source,
            rng.choice(list(ROLES)) if rng.random() < rate else role,
            target,
        )
        for source, role, target in edges
    ]


def penman_text(graph, prefix="v", rng=None):
    """With `rng`, the branches come in a random order."""
    concepts, edges = graph
    branches = [[] for _ in concepts]
    for number, (source, role, target) in enumerate(edges):
        branches[source].append((role, target, number < len(concepts) - 1))
    pieces, stack = [], [(None, 0, True, 0)]
    while stack:
        if (item := stack.pop()) is None:
            pieces.append(")")
            continue
        role, node, defines, depth = item
        if role:
            pieces.append(f"\n{'    ' * min(depth, 8)}:{role} ")
        pieces.append(f"({prefix}{node} / {concepts[node]}" if defines else f"{prefix}{node}")
        if defines:
            if rng:
                rng.shuffle(branches[node])
            stack += [None, *[(*branch, depth + 1) for branch in reversed(branches[node])]]
    return "".join(pieces)


def graph_pairs(count, nodes, error_rate, seed=0):
    """(test strings, gold strings). With an `error_rate` of None, the graphs are unrelated."""
    rng = random.Random(seed)
    words = Words(rng, 2000)
    tests, golds = [], []
    for _ in range(count):
        size = max(1, round(rng.gauss(nodes, nodes / 8)))
        gold = random_graph(rng, words, size)
        if error_rate is None:
            test = random_graph(rng, words, size)
        else:
            test = perturbed(rng, words, gold, error_rate)
        tests.append(penman_text(test, "t", rng))
        golds.append(penman_text(gold, "g"))
    return tests, golds


def write_graphs(folder, tests, golds):
    paths = folder / "test.amr", folder / "gold.amr"
    for path, graphs in zip(paths, (tests, golds), strict=True):
        path.write_text("".join(f"{graph}\n\n" for graph in graphs), "utf-8")
    return paths


def parent_examples(count, references=1, entries=13, length=26, alphabet=LATIN, seed=0):
    """(predictions, a list of references per example, tables), in tokens; by default as WikiBio."""
    rng = random.Random(seed)
    words = Words(rng, 20_000, alphabet)

    def text(phrases):
        tokens, size = [], rng.randint(length // 2, 3 * length // 2)
        while len(tokens) < size:
            tokens += rng.choice(phrases) if rng.random() < 0.45 else words.draw(1)
        return tokens

    predictions, reference_lists, tables = [], [], []
    for _ in range(count):
        table = [
            [words.draw(2), words.draw(1 + int(rng.expovariate(0.4)))]
            for _ in range(rng.randint(entries // 2 + 1, 3 * entries // 2))
        ]
        values = [value for _, value in table]
        texts = [text(values) for _ in range(references)]
        predictions.append(text([texts[0][i : i + 5] for i in range(0, len(texts[0]), 5)]))
        reference_lists.append(texts)
        tables.append(table)
    return predictions, reference_lists, tables


def raw_examples(count, seed=0):
    """As `parent_examples`, but in sentences, with two references and five entries as in WebNLG."""
    predictions, references, tables = parent_examples(count, 2, 5, seed=seed)

    def sentence(words):
        return f"{' '.join(words[:5])}, {' '.join(words[5:])}.".capitalize()

    return (
        list(map(sentence, predictions)),
        [list(map(sentence, texts)) for texts in references],
        [list({key[0]: " ".join(x).title() for key, x in table}.items()) for table in tables],
    )


def write_data_set(folder, layout, references, tables):
    """(the file of a data set in this layout, its examples as Python objects)"""
    triples = [[(table[0][1].replace(" ", "_"), *entry) for entry in table] for table in tables]
    if layout == "e2e":  # whose MRs are distinct
        tables = [[("id", number), *table] for number, table in enumerate(tables)]
        records = [", ".join(f"{key}[{value}]" for key, value in table) for table in tables]
        pairs = zip(records, references, strict=True)
        lines = ["mr,ref", *[f'"{mr}","{text}"' for mr, texts in pairs for text in texts]]
        return write_lines(folder / "gold.csv", lines), records
    if layout == "webnlg":
        records = [list(map(" | ".join, table)) for table in triples]
        lines = ["<benchmark>"]
        for record, texts in zip(records, references, strict=True):
            lines += ["<entry>", *[f"<mtriple>{triple}</mtriple>" for triple in record]]
            lines += [*[f"<lex>{text}</lex>" for text in texts], "</entry>"]
        return write_lines(folder / "gold.xml", [*lines, "</benchmark>"]), records
    if layout == "dart":
        records = [
            {"tripleset": table, "annotations": [{"text": text} for text in texts]}
            for table, texts in zip(triples, references, strict=True)
        ]
        return write_lines(folder / "gold.json", [json.dumps(records, indent=1)]), records
    if layout == "wikibio":
        lines = [
            "\t".join(
                f"{key}_{n}:{x}" for key, text in table for n, x in enumerate(text.split(), 1)
            )
            for table in tables
        ]
        return write_lines(folder / "gold.box", lines), tables
    return write_lines(folder / "tables.jl", map(json.dumps, tables)), tables


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
    return path


def write_parent_files(folder, predictions, reference_lists, tables):
    """The arguments of `score_files`, in KaijuML's format."""
    columns = list(zip(*reference_lists, strict=True))
    return (
        write_lines(folder / "predictions.txt", map(" ".join, predictions)),
        [
            write_lines(folder / f"references{k or ''}.txt", map(" ".join, column))
            for k, column in enumerate(columns)
        ],
        write_lines(folder / "tables.jl", map(json.dumps, tables)),
    )


def write_google_files(folder, predictions, reference_lists, tables):
    """The arguments of `score_files`, in Google's format."""
    references = ("\t".join(map(" ".join, texts)) for texts in reference_lists)
    rows = ("\t".join("|||".join(map(" ".join, entry)) for entry in table) for table in tables)
    return (
        write_lines(folder / "generations.txt", map(" ".join, predictions)),
        [write_lines(folder / "references.tsv", references)],
        write_lines(folder / "tables.tsv", rows),
    )


def link_prediction(count, entities=14_000, relations=230, skill=0.3, seed=0):
    """Rows with ten predictions each. One seed gives the same gold triples for any skill."""
    rng, noise = random.Random(seed), random.Random(f"{seed} {skill}")
    names = [f"/m/0{number:x}" for number in range(entities)]
    words = Words(rng, 500)
    links = ["/" + "/".join(words.draw(rng.randint(3, 12))) for _ in range(relations)]
    weights = list(accumulate(1 / (rank + 3) for rank in range(relations)))
    for link in rng.choices(links, cum_weights=weights, k=count):
        head, tail = rng.choice(names), names[int(entities * rng.random() ** 3)]
        rank = 1 if noise.random() < skill else min(int(2 / noise.random() ** 2), entities)
        listed = [name for name in noise.sample(names, 11) if name != tail][:10]
        yield {
            "gold_head": head,
            "gold_predicate": link,
            "gold_tail": tail,
            "predict": "tail",
            "predictions": [
                tail if place == rank else name for place, name in enumerate(listed, 1)
            ],
            "true_rank": rank,
        }


def write_rows(path, rows):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(f"{',' if i else '['}\n{json.dumps(row)}" for i, row in enumerate(rows))
        file.write("\n]\n")
    return path


def word_pairs(rows, targets, types=("coord", "random"), words=12_000, seed=0):
    """(target, relatum, type, score); with no `types`, a human score in place of the type."""
    rng = random.Random(seed)
    for row in range(rows):
        gold = rng.choice(types) if types else round(rng.uniform(0, 10), 2)
        signal = 0.4 * (gold != "random") if types else gold / 10
        score = round(rng.gauss(signal, 0.3), 5) if rng.random() < 0.9 else 0
        yield f"w{row * targets // rows}", f"w{rng.randrange(words)}", gold, score


def write_frame(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_lines(path, (";".join(map(str, row)) for row in rows))
