"""How the page shows an example, and a system's commonest errors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from semgauge.parent.explanation import EntryCover, Explanation
from semgauge.report.markup import more, tag, words
from semgauge.report.text import shortened

_MOST_ENTRIES, _MOST_REFERENCES = 500, 3


def example_view(explanation: Explanation) -> dict[str, str]:
    entries, references = explanation.entries, explanation.references
    covered = sum(entry.cover == 1 for entry in entries)
    unsupported = set(explanation.unsupported)
    texts = [words(reference.tokens) for reference in references[:_MOST_REFERENCES]]
    return {
        f"output: {len(unsupported)} of {len(explanation.tokens)} words unsupported": words(
            explanation.tokens, unsupported
        ),
        f"table: {covered} of {len(entries)} entries covered": (
            tag("ul", map(_entry, entries[:_MOST_ENTRIES]), "entries")
            + more(len(entries) - _MOST_ENTRIES)
        ),
        "references": tag("div", [*texts, more(len(references) - _MOST_REFERENCES)]),
    }


def count_errors(explanations: Iterable[Explanation]) -> dict[str, Counter[str]]:
    """An attribute is omitted if a reference has a word of its value, and the output has none.

    That passes over those that no writer would name, or that are never put in their own words.
    """
    omitted, unsupported = Counter[str](), Counter[str]()
    for explanation in explanations:
        said = {token for reference in explanation.references for token in reference.tokens}
        for entry, cover in explanation.entries:
            if not cover and not said.isdisjoint(entry[-1]):
                omitted[" ".join(entry[-2])] += 1
        unsupported.update(x for x in explanation.unsupported_tokens if any(map(str.isalnum, x)))
    return {"attributes omitted": omitted, "unsupported words": unsupported}


def _entry(found: EntryCover) -> str:
    *head, attribute, value = (shortened(" ".join(member), 80) for member in found.entry)
    parts = [*[f"{x} " for x in head], tag("b", attribute), f" {value}"]
    if 0 < found.cover < 1:
        return tag("li", [*parts, tag("small", f" {found.cover:.0%}")], "partial")
    return tag("li", parts, "matched" if found.cover else "missing")
