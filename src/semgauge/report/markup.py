"""Pieces of HTML for a metric's item view. Each escapes the text that it is given."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from markupsafe import Markup

from semgauge.report.text import shortened

_MOST_WORDS = 200


def tag(name: str, content: str | Iterable[str], kind: str = "") -> Markup:
    """`kind` is a class of page.css, such as matched, missing, surplus or quiet."""
    inner = content if isinstance(content, str) else Markup().join(content)
    opening = Markup(' class="{}"').format(kind) if kind else ""
    return Markup("<{0}{1}>{2}</{0}>").format(name, opening, inner)


def more(count: int) -> Markup:
    """Says how many things were left out, if any."""
    return tag("span", f" and {count:,} more", "quiet") if count > 0 else Markup()


def words(tokens: Sequence[str], marked: Container[int] = ()) -> Markup:
    """A paragraph, with the words at these positions highlighted."""
    shown = [shortened(token, 40) for token in tokens[:_MOST_WORDS]]
    text = Markup(" ").join(tag("mark", x) if i in marked else x for i, x in enumerate(shown))
    return tag("p", [text or tag("span", "(empty)", "quiet"), more(len(tokens) - _MOST_WORDS)])
