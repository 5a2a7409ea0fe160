"""How the page shows an example."""

from __future__ import annotations

from semgauge.parent.explanation import EntryCover, Explanation
from semgauge.report.markup import more, tag, words
from semgauge.report.text import shortened

_MOST_ENTRIES, _MOST_REFERENCES = 100, 3


def example_view(explanation: Explanation) -> dict[str, str]:
    entries, references = explanation.entries, explanation.references
    covered = sum(entry.cover == 1 for entry in entries)
    unsupported = set(explanation.unsupported)
    texts = [words(reference.tokens) for reference in references[:_MOST_REFERENCES]]
    return {
        f"output: {len(unsupported)} unsupported": words(explanation.tokens, unsupported),
        f"table: {covered} of {len(entries)} entries covered": (
            tag("ul", map(_entry, entries[:_MOST_ENTRIES]), "entries")
            + more(len(entries) - _MOST_ENTRIES)
        ),
        "references": tag("div", [*texts, more(len(references) - _MOST_REFERENCES)]),
    }


def _entry(found: EntryCover) -> str:
    *head, attribute, value = (shortened(" ".join(member), 80) for member in found.entry)
    parts = [*[f"{x} " for x in head], tag("b", attribute), f" {value}"]
    if 0 < found.cover < 1:
        return tag("li", [*parts, tag("small", f" {found.cover:.0%}")], "partial")
    return tag("li", parts, "matched" if found.cover else "missing")
