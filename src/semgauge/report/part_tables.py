"""A comparison's tables of parts of the test set: buckets, and single items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isfinite

from semgauge.errors import InputError
from semgauge.report.cells import Cell, Scale
from semgauge.report.subject import Subject
from semgauge.report.table import Table
from semgauge.report.text import shortened
from semgauge.stats.scored_set import Item
from semgauge.stats.study import Study

_LABEL_LENGTH = 300


def bucket_rows(subject: Subject, feature: str, intervals: bool) -> list[list[Cell]]:
    """Each bucket's label and size, and each system's score. Only a few systems get arrows."""
    study, systems, rows = subject.study, subject.in_order, []
    name, sizes = study.bucket_scores[feature], study.bucket_sizes(feature)
    by_system, differences = study.buckets, {} if subject.has_many else study.bucket_differences
    for place, bucket in enumerate(by_system[systems[0]][feature]):
        estimates = {s: by_system[s][feature][place].estimates[name] for s in systems}
        gaps = {s: found[feature][place] for s, found in differences.items()}
        verdicts = {s: study.verdict(name, gap.score, gap.p_value) for s, gap in gaps.items()}
        cells = subject.cells(name, estimates, verdicts, intervals)
        rows.append([bucket.label, sizes[place], *cells.values()])
    return rows


def bucket_score(subject: Subject) -> str:
    return subject.full_name(", ".join(dict.fromkeys(subject.study.bucket_scores.values())))


def bucket_note(subject: Subject) -> str:
    study = subject.study
    if subject.has_many or len(study.systems) < 2:
        return ""
    return (
        f"Arrows: better or worse than {study.systems[0]} at p < {study.alpha:g}, "
        "after Holm's correction within the feature."
    )


def buckets_table(subject: Subject, intervals: bool) -> Table:
    study = subject.study
    rows = [[f, *row] for f in _features(study) for row in _with_asides(subject, f, intervals)]
    note = bucket_note(subject)
    return _by_bucket(subject, f"{bucket_score(subject)} by bucket", rows, note)


def ranking_table(subject: Subject) -> Table:
    study, systems = subject.study, subject.in_order
    rows: list[list[Cell]] = []
    sizes = (size for feature in study.bucket_scores for size in study.bucket_sizes(feature))
    for row in study.ranking.rows[:-1] if study.ranking else ():
        places = dict(zip(study.systems, *row.places.values(), strict=True))
        rows.append([row.feature, row.label, next(sizes), *[places[s] + 1 for s in systems]])
    for sets in study.sets:
        scored = next(iter(sets.values()))
        for score in (m.name for m in scored.measures if m.name in study.main_scores):
            places = subject.places(score, {s: study.estimates[s].get(score) for s in sets})
            numbers = [places[s] + 1 if s in places else None for s in systems]
            rows.append(["overall", score, scored.size - scored.left_out, *numbers])
    name = bucket_score(subject) if study.ranking else subject.title
    return _by_bucket(subject, f"Places by {name}", rows)


def flips_table(subject: Subject) -> Table:
    study = subject.study
    rows: list[list[Cell]] = [
        [system, feature, *study.rank_flips[system][feature].values()]
        for feature in _features(study)
        for system in study.rank_flips
    ]
    title = f"Rank flips against {study.systems[0]}, by {bucket_score(subject)}"
    note = "The number of buckets in which the two systems' order is the same as overall, or not."
    return Table(title, ["system", "feature", "same", "flipped", "tied"], rows, 2, note)


def worst_table(subject: Subject) -> Table:
    items = [(s, item) for s in subject.study.systems for item in subject.study.worst_items(s)]
    scale = item_scale(subject, [item for _, item in items])
    rows = [[system, *_named(item), scale(item.scores[system])] for system, item in items]
    return _by_item("The worst items", _item_scores(subject), ["score"], rows)


def changes_table(subjects: Sequence[Subject]) -> Table:
    """There are several subjects if each system is tested against a baseline of its own."""
    first, rows = subjects[0].study.systems[0], []
    changed = [
        (system, item)
        for subject in subjects
        for system in subject.study.systems[1:]
        for item in subject.study.changed_items(system)
    ]
    scale = item_scale(subjects[0], [item for _, item in changed])
    for system, item in changed:
        before, after = item.scores[first], item.scores[system]
        change = scale(after - before, is_signed=True)
        rows.append([system, *_named(item), scale(before), scale(after), change])
    title = f"The items that differ most from {first}"
    note = f"A change is the system's score minus that of {first}."
    return _by_item(title, _item_scores(subjects[0]), [first, "score", "change"], rows, note)


def item_scale(subject: Subject, items: Iterable[Item]) -> Scale:
    scores = [score for item in items for score in item.scores.values() if isfinite(score)]
    largest = max(map(abs, scores), default=0)
    scored = next(iter(subject.study.sets[0].values()))
    is_share = subject.scale(scored.main).factor > 1 and scored.shown_scores is None
    return Scale.of(subject.numbers, largest, is_share)


def _with_asides(subject: Subject, feature: str, intervals: bool) -> Iterator[list[Cell]]:
    """Below each bucket's row, one for each score that goes with it, such as coverage."""
    asides = subject.study.bucket_asides(feature)
    for place, row in enumerate(bucket_rows(subject, feature, intervals)):
        yield row
        for name, found in asides.items():
            cells = subject.cells(name, {s: found[s][place] for s in subject.in_order}, {}, False)
            yield [f"{row[0]}: {name.rpartition('/')[2]}", row[1], *cells.values()]


def _features(study: Study) -> Iterable[str]:
    if not study.buckets:
        score = study.main_scores[0]
        lacking = [system for system in study.systems if score not in study.estimates[system]]
        cause = f"{lacking[0]} has no {score}" if lacking else "the results have no features"
        raise InputError(f"there are no buckets, since {cause}")
    return study.buckets[study.systems[0]]


def _by_bucket(subject: Subject, title: str, rows: Sequence[list[Cell]], note: str = "") -> Table:
    header = ["feature", "bucket", "items", *subject.in_order]
    spans = ["", "", "", *[title.removesuffix(" by bucket")] * len(subject.in_order)]
    return Table(title, header, rows, 2, note, "always" if subject.has_many else "never", spans)


def _item_scores(subject: Subject) -> str:
    names = (x.item_score_name for sets in subject.study.sets for x in sets.values())
    return subject.full_name(" or ".join(dict.fromkeys(names)))


def _named(item: Item) -> list[Cell]:
    return [item.id or item.sample or item.number + 1, shortened(item.label, _LABEL_LENGTH)]


def _by_item(
    title: str, score: str, columns: list[str], rows: Sequence[list[Cell]], note: str = ""
) -> Table:
    names = ["system", "item", "text"]
    if not any(row[2] for row in rows):
        names, rows = names[:2], [row[:2] + row[3:] for row in rows]
    spans = [""] * len(names) + [score] * len(columns)
    return Table(f"{title}, by {score}", names + columns, rows, len(names), note, spans=spans)
