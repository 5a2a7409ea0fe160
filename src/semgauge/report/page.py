"""A comparison as one HTML page, with no script and no other file.

Its size depends on the number of systems and features, and never on that of the items.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import jinja2

from semgauge.report import Kind, charts, part_tables
from semgauge.report.cells import PValue, RankRange, Score
from semgauge.report.kinds import make_table
from semgauge.report.subject import Subject
from semgauge.report.table import Table
from semgauge.report.text import file_stem, shortened
from semgauge.stats.scored_set import Item

_MOST_BUCKETS = 12  # in a heat map
_MOST_ITEMS, _FEWEST_ITEMS = 10, 3  # in a list


class Card(NamedTuple):
    heading: str
    label: str
    score_name: str
    scores: dict[str, Score]  # by system
    shared: Mapping[str, str]  # the parts of the item's view that are the same for every system
    views: Mapping[str, Mapping[str, str]]  # by system, the other parts


def render_page(subject: Subject, title: str | None, own_tables: Sequence[Table]) -> str:
    study, is_ranked = subject.study, subject.has_many
    first, *others = study.systems
    count = max(_MOST_ITEMS // len(study.sets) // (1 + len(others) // 10), _FEWEST_ITEMS)
    heat_maps = list(_heat_maps(subject))
    wanted: dict[Kind, object] = {
        "scores": not is_ranked,
        "leaderboard": is_ranked,
        "tests": others and not is_ranked,
        "correlations": subject.own_scores and len(study.measures) > 1,
        "flips": others and heat_maps and not is_ranked,
    }
    errors = {system: subject.results[system].common_errors() for system in subject.in_order}
    page = _template().render(
        title=title or subject.title,
        subject=subject,
        study=study,
        dot_charts=list(_dot_charts(subject)),
        heat_maps=heat_maps,
        shades={
            score: charts.shades(heat_maps, score, study.measures[score].higher_is_better)
            for score in set(study.bucket_scores.values())
        },
        bucket_score=part_tables.bucket_score(subject),
        bucket_note=part_tables.bucket_note(subject),
        tables={x: make_table(x, [subject], not is_ranked) for x in wanted if wanted[x]},
        own_tables=own_tables,
        errors={system: tallies for system, tallies in errors.items() if tallies},
        worst={x: _cards(subject, study.worst_items(x, count), [x]) for x in subject.in_order},
        changed={
            system: _cards(subject, study.changed_items(system, count), [first, system])
            for system in ([] if is_ranked else others)
        },
        signatures=dict.fromkeys(result.signature for result in subject.results.values()),
    )
    return page.encode("utf-8", "replace").decode()  # a lone surrogate could not be saved


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("semgauge.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cut=shortened, file_stem=file_stem, base64=lambda text: b64encode(text.encode()).decode()
    )
    environment.globals.update(PValue=PValue)
    return environment.get_template("page.html")


def _dot_charts(subject: Subject) -> Iterator[charts.DotChart]:
    for score in subject.study.main_scores:
        cells = subject.cells(score, subject.estimates(score), {}, True)
        ranges = subject.study.rank_ranges(score) if subject.has_many else {}
        dots = [
            charts.Dot(system, cell, RankRange(*ranges[system]) if system in ranges else None)
            for system in subject.ranked(score)
            if isinstance(cell := cells[system], Score)
        ]
        yield charts.dot_chart(subject.full_name(score), dots)


def _heat_maps(subject: Subject) -> Iterator[charts.HeatMap]:
    """Many systems are rows. A few are columns, and have room for intervals and tests."""
    is_few = not subject.has_many
    for feature in subject.study.buckets.get(subject.study.systems[0], ()):
        rows = part_tables.bucket_rows(subject, feature, intervals=is_few)
        by_size = sorted(range(len(rows)), key=lambda place: -rows[place][1])  # type: ignore[operator]
        shown = [rows[place] for place in sorted(by_size[:_MOST_BUCKETS])]
        if len(rows) > 1:
            left_out = len(rows) - len(shown)
            names = feature, subject.study.bucket_scores[feature]
            yield charts.heat_map(*names, subject.in_order, shown, left_out, turn=not is_few)


def _cards(subject: Subject, items: list[Item], systems: list[str]) -> list[Card]:
    sets = {x.name: x for some in subject.study.sets for x in some.values()}
    scale, cards = part_tables.item_scale(subject, items), []
    for item in items:
        scored = sets[item.sample]
        views = {system: subject.results[system].item_view(item.number) for system in systems}
        one, *others = views.values()
        shared = {x: one[x] for x in one if others and all(v.get(x) == one[x] for v in others)}
        own = {s: {x: view[x] for x in view if x not in shared} for s, view in views.items()}
        heading = item.sample or f"{scored.noun} {item.id or item.number + 1}"
        scores = {system: scale(item.scores[system]) for system in systems}
        cards.append(Card(heading, item.label, scored.item_score_name, scores, shared, own))
    return cards
