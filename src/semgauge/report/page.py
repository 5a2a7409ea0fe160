"""A comparison as one HTML page, with no script and no other file.

Its size depends on the number of systems and features, and never on that of the items.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple, Protocol

import jinja2

from semgauge.report import study_tables
from semgauge.report.cells import Cell, PValue, Score
from semgauge.report.charts import Chart, make_chart
from semgauge.report.colours import COLOURS
from semgauge.report.table import Table
from semgauge.report.text import shortened
from semgauge.stats.scored_set import Item
from semgauge.stats.study import Study

_MOST_BUCKETS = 12  # in a chart
_MOST_ITEMS = 10  # in a list


class Shown(Protocol):
    """What the page needs of a result."""

    title: str
    signature: str

    def item_view(self, index: int) -> Mapping[str, str]: ...


class Card(NamedTuple):
    item: Item
    views: dict[str, Mapping[str, str]]  # by system


def render_page(study: Study, results: Mapping[str, Shown]) -> str:
    first, *others = study.systems
    count = max(_MOST_ITEMS // len(study.sets), 3)

    def cards(items: list[Item], *systems: str) -> list[Card]:
        return [Card(x, {s: results[s].item_view(x.number) for s in systems}) for x in items]

    tables = {
        kind: study_tables.make_table(kind, [study], True)
        for kind, is_shown in (
            ("scores", True),
            ("tests", others),
            ("ranking", study.ranking),
            ("flips", study.ranking),
        )
        if is_shown
    }
    page = _template().render(
        title=results[first].title,
        study=study,
        sizes=study_tables.sizes(study),
        item_kinds={sample.name: sample for some in study.sets for sample in some.values()},
        colours={name: _colour(number) for number, name in enumerate(study.systems)},
        overall=_overall_chart(study, tables["scores"]),
        bucket_charts=list(_bucket_charts(study)),
        bucket_note=study_tables.bucket_note(study) if others else "",
        tables=tables,
        worst={name: cards(study.worst_items(name, count), name) for name in study.systems},
        changed={name: cards(study.changed_items(name, count), first, name) for name in others},
        signatures=dict.fromkeys(result.signature for result in results.values()),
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
    environment.filters["cut"] = shortened
    environment.globals.update(Score=Score, PValue=PValue)
    return environment.get_template("page.html")


def _colour(number: int) -> str:
    if number < len(COLOURS):
        return COLOURS[number]
    return f"hsl({137 * number % 360} 70% {30 + 40 * (number % 2)}%)"


def _overall_chart(study: Study, table: Table) -> Chart:
    """The main scores, and for a single one the others on its scale."""
    columns = dict(zip(table.header, zip(*table.rows, strict=True), strict=True))
    names = study.main_scores
    if len(study.sets) == 1:
        limits = study.measures[names[0]].limits
        names = [name for name, measure in study.measures.items() if measure.limits == limits]
    return make_chart("", [[name, None, *columns[name]] for name in names])


def _bucket_charts(study: Study) -> Iterator[Chart]:
    for feature in study.buckets.get(study.systems[0], ()):
        rows: list[list[Cell]] = study_tables.bucket_rows(study, feature, True)
        by_size = sorted(range(len(rows)), key=lambda place: -rows[place][1])  # type: ignore[operator]
        shown = [rows[place] for place in sorted(by_size[:_MOST_BUCKETS])]
        if len(rows) > 1:
            yield make_chart(feature, shown, len(rows) - len(shown))
