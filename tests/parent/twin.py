"""PARENT in plain Python, written straight from its definition."""

import math
from collections import Counter


def value(entry):
    return entry[1] if len(entry) == 2 else entry[0] + entry[2]


def overlap(ngram, table):
    values = {token for entry in table for token in value(entry)}
    return sum(token in values for token in ngram) / len(ngram)


def cooccurrence(counts):
    def entailment(ngram, table):
        known = {token for entry in table for token in (*value(entry), "_".join(entry[-2]))}
        chances = [
            1.0
            if token in known
            else max(
                (counts.get(f"{b}|||{token}", 0) / counts[b] for b in known if counts.get(b)),
                default=0.0,
            )
            for token in ngram
        ]
        return geometric_mean(chances)

    return entailment


def lcs_share(entry, text):
    row = [0] * (len(text) + 1)
    for token in value(entry):
        above, row = row, [0]
        for i, other in enumerate(text):
            row.append(above[i] + 1 if token == other else max(row[i], above[i + 1]))
    return row[-1] / len(value(entry))


def geometric_mean(values):
    return math.exp(sum(map(math.log, values)) / len(values)) if all(values) else 0.0


def ngrams(text, order):
    return Counter(tuple(text[i : i + order]) for i in range(len(text) - order + 1))


def by_order(prediction, reference, table, order, entailment):
    predicted, wanted = ngrams(prediction, order), ngrams(reference, order)
    weights = {ngram: entailment(ngram, table) for ngram in predicted + wanted}
    shared = predicted & wanted
    entailed = sum(shared[g] + (count - shared[g]) * weights[g] for g, count in predicted.items())
    total = sum(count * weights[g] for g, count in wanted.items())
    return (
        entailed / predicted.total() if predicted else 0.0,
        sum(count * weights[g] for g, count in shared.items()) / total if total else 1.0,
    )


def score_reference(
    prediction,
    reference,
    table,
    precision_table=None,
    lambda_weight=0.5,
    smoothing=1e-5,
    max_order=4,
    entailment_fn=overlap,
    mention_fn=lcs_share,
):
    table = [entry for entry in table if value(entry)]
    entailing = [entry for entry in precision_table or table if value(entry)]
    orders = [
        by_order(prediction, reference, entailing, order, entailment_fn)
        for order in range(1, max_order + 1)
    ]
    precision, reference_recall = (
        geometric_mean([first, *[x or smoothing for x in rest]])
        for first, *rest in zip(*orders, strict=True)
    )

    def cover(text):
        return sum(mention_fn(entry, text) for entry in table) / len(table)

    weight = 1 - cover(reference) if lambda_weight is None else lambda_weight
    recalls = reference_recall or smoothing, cover(prediction) or smoothing
    recall = recalls[0] ** (1 - weight) * recalls[1] ** weight if all(recalls) else 0.0
    return precision, recall, 2 * precision * recall / (precision + recall + 1e-8)


def bleu_counts(prediction, references):
    matches, totals = [], []
    for order in range(1, 5):
        most = Counter()
        for reference in references:
            most |= ngrams(reference, order)
        matches.append((ngrams(prediction, order) & most).total())
        totals.append(ngrams(prediction, order).total())
    closest = min(map(len, references), key=lambda size: (abs(size - len(prediction)), size))
    return [*matches, *totals, len(prediction), closest]


def score(prediction, references, table, best_reference=False, **options):
    scores = [score_reference(prediction, text, table, **options) for text in references if text]
    if best_reference:
        return max(scores, key=lambda triple: triple[2])
    return tuple(map(max, zip(*scores, strict=True)))
