"""A comparison's tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from semgauge.errors import InputError
from semgauge.report.cells import Cell, PValue, Score
from semgauge.report.table import Table
from semgauge.report.text import shortened
from semgauge.stats import Estimate, Measure
from semgauge.stats.ranking import places_of
from semgauge.stats.scored_set import Item
from semgauge.stats.study import Study

KINDS = ("scores", "tests", "buckets", "ranking", "flips", "worst", "changes")
_WIDEST = 12  # numbers in a row of the scores
_LABEL_LENGTH = 70


def make_table(kind: str, studies: Sequence[Study], intervals: bool) -> Table:
    """Tests and changes may gather several studies, whose first systems have one name."""
    study = studies[0]
    if kind == "scores":
        return scores_table(study, intervals)
    if kind == "buckets":
        return buckets_table(study, intervals)
    if kind == "worst":
        return worst_table(study)
    if len(study.systems) < 2:
        raise InputError("this table needs at least two systems")
    if kind == "tests":
        return tests_table(studies)
    if kind == "changes":
        return changes_table(studies)
    return ranking_table(study) if kind == "ranking" else flips_table(study)


def scores_table(study: Study, intervals: bool) -> Table:
    columns = [
        score_cells(
            measure,
            {system: study.estimates[system].get(name) for system in study.systems},
            {s: found[name].verdict for s, found in study.differences.items() if name in found},
            intervals,
        )
        for name, measure in study.measures.items()
    ]
    rows = list(zip(study.systems, *columns, strict=True))
    notes = [_interval_note(study)] * intervals + [_mark_note(study)] * (len(rows) > 1)
    is_wide = len(columns) * (3 if intervals else 1) > _WIDEST and len(columns) > len(rows)
    title = f"Scores on {sizes(study)}"
    return Table(title, ["system", *study.measures], rows, 1, " ".join(notes), is_wide)


def tests_table(studies: Sequence[Study]) -> Table:
    rows: list[list[Cell]] = [
        [
            system,
            name,
            Score(found.difference, found.low, found.high, found.verdict, is_signed=True),
            *map(PValue, (found.p_bootstrap, found.p_permutation, found.p_value)),
        ]
        for study in studies
        for system, differences in study.differences.items()
        for name, found in differences.items()
    ]
    header = ["system", "score", "difference", "p bootstrap", "p permutation", "p Holm"]
    first, test = studies[0].systems[0], studies[0].test
    note = f"Paired and two-sided; Holm corrects the {test} test for the number of systems."
    return Table(f"Differences from {first}", header, rows, 2, note)


def bucket_rows(study: Study, feature: str, intervals: bool) -> list[list[Cell]]:
    """Each bucket's label and size, and then each system's score."""
    name, rows = study.main_scores[0], []
    for place, bucket in enumerate(study.buckets[study.systems[0]][feature]):
        estimates = {s: found[feature][place].estimates[name] for s, found in study.buckets.items()}
        gaps = {s: found[feature][place] for s, found in study.bucket_differences.items()}
        verdicts = {s: study.verdict(name, gap.score, gap.p_value) for s, gap in gaps.items()}
        cells = score_cells(study.measures[name], estimates, verdicts, intervals)
        rows.append([bucket.label, bucket.size, *cells])
    return rows


def buckets_table(study: Study, intervals: bool) -> Table:
    rows = [[f, *row] for f in _features(study) for row in bucket_rows(study, f, intervals)]
    note = bucket_note(study) if len(study.systems) > 1 else ""
    header = ["feature", "bucket", "items", *study.systems]
    return Table(f"{study.main_scores[0]} by bucket", header, rows, 2, note)


def ranking_table(study: Study) -> Table:
    name = study.main_scores[0]
    rows: list[list[Cell]] = [
        [row.feature, row.label, row.size, *[place + 1 for place in row.places[name]]]
        for row in (study.ranking.rows[:-1] if study.ranking else ())
    ]
    for samples in study.sets:
        sample = next(iter(samples.values()))
        for score in (m.name for m in sample.measures if m.name in study.main_scores):
            estimates = {system: study.estimates[system].get(score) for system in samples}
            places = _places(study.measures[score], estimates)
            numbers = [places[s] + 1 if s in places else None for s in study.systems]
            rows.append(["overall", score, sample.size, *numbers])
    title = f"Places by {name}" if study.ranking else "Places"
    return Table(title, ["feature", "bucket", "items", *study.systems], rows, 2)


def flips_table(study: Study) -> Table:
    rows: list[list[Cell]] = [
        [system, feature, *study.rank_flips[system][feature].values()]
        for feature in _features(study)
        for system in study.rank_flips
    ]
    title = f"Buckets in which a system stands to {study.systems[0]} as it does overall"
    return Table(title, ["system", "feature", "same", "flipped", "tied"], rows, 2)


def worst_table(study: Study) -> Table:
    rows: list[list[Cell]] = [
        [system, *_named(item), Score(item.scores[system])]
        for system in study.systems
        for item in study.worst_items(system)
    ]
    return _item_table(f"The worst items, by {_item_scores(study)}", ["score"], rows)


def changes_table(studies: Sequence[Study]) -> Table:
    first, rows = studies[0].systems[0], []
    changed = [
        (system, item)
        for study in studies
        for system in study.differences
        for item in study.changed_items(system)
    ]
    for system, item in changed:
        before, after = item.scores[first], item.scores[system]
        change = Score(after - before, is_signed=True)
        rows.append([system, *_named(item), Score(before), Score(after), change])
    title = f"The items that differ most from {first}, by {_item_scores(studies[0])}"
    return _item_table(title, [first, "score", "change"], rows)


def score_cells(
    measure: Measure,
    estimates: Mapping[str, Estimate | None],
    verdicts: Mapping[str, str],
    intervals: bool,
) -> list[Cell]:
    """A cell for each system. Of several, the best are marked."""
    places = _places(measure, estimates)
    return [
        estimate
        and Score(
            estimate.score,
            *(estimate[1:3] if intervals else (None, None)),
            verdicts.get(system),
            places.get(system) == 0 and len(places) > 1,
        )
        for system, estimate in estimates.items()
    ]


def sizes(study: Study) -> str:
    samples = [next(iter(samples.values())) for samples in study.sets]
    counts = (
        f"{x.size:,} {x.noun}{'s' * (x.size != 1)}{x.name and ' of '}{x.name}" for x in samples
    )
    return ", ".join(dict.fromkeys(counts))


def bucket_note(study: Study) -> str:
    return (
        f"Arrows: better or worse than {study.systems[0]} at p < {study.alpha:g}, "
        "after Holm's correction within the feature."
    )


def _places(measure: Measure, estimates: Mapping[str, Estimate | None]) -> dict[str, int]:
    known = {system: x.score for system, x in estimates.items() if x and x.score == x.score}
    return dict(zip(known, places_of(list(known.values()), measure), strict=True))


def _interval_note(study: Study) -> str:
    level = f"{100 * (1 - study.alpha):g}%"
    return f"{level} intervals from {study.resamples:,} resamples, seed {study.seed}."


def _mark_note(study: Study) -> str:
    return f"Arrows: better or worse than {study.systems[0]} at p < {study.alpha:g}."


def _features(study: Study) -> Iterable[str]:
    if not study.buckets:
        score = study.main_scores[0]
        lacking = [system for system in study.systems if score not in study.estimates[system]]
        cause = f"{lacking[0]} has no {score}" if lacking else "the results have no features"
        raise InputError(f"there are no buckets, since {cause}")
    return study.buckets[study.systems[0]]


def _item_scores(study: Study) -> str:
    names = (sample.item_score_name for samples in study.sets for sample in samples.values())
    return " or ".join(dict.fromkeys(names))


def _named(item: Item) -> list[Cell]:
    return [item.sample or item.number + 1, shortened(item.label, _LABEL_LENGTH)]


def _item_table(title: str, scores: list[str], rows: Sequence[list[Cell]]) -> Table:
    if any(row[2] for row in rows):
        return Table(title, ["system", "item", "text", *scores], rows, 3)
    return Table(title, ["system", "item", *scores], [row[:2] + row[3:] for row in rows], 2)
