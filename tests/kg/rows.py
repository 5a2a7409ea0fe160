"""Rows and their buckets, for the tests of link prediction."""

from semgauge.kg.triples import GOLD_KEYS

TRIPLES = [("007", "r", "b c"), ("7", "s", "007"), ("d", "r", "é")]


def make_rows(triples=TRIPLES, **columns):
    columns.setdefault("true_rank", [1, 2.5, 40, *[1] * len(triples)])
    return [
        dict(zip(GOLD_KEYS, triple, strict=True))
        | {key: column[i] for key, column in columns.items()}
        for i, triple in enumerate(triples)
    ]


def sizes(result, feature):
    return {bucket.key: bucket.size for bucket in result.buckets[feature]}
