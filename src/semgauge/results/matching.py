"""Whether two results can be compared: by their metric, their settings and their gold data."""

from __future__ import annotations

from semgauge.errors import InputError, warn
from semgauge.results.result import Result, signature_version


def check_baseline(baseline: Result, result: Result, source: str | None = None) -> None:
    """Make sure that an earlier result can serve as the baseline of a new one.

    Args:
        baseline: The earlier result, fresh or from `load`.
        result: The new one.
        source: The name of the baseline's file, for the message.

    Raises:
        InputError: If their metric, a setting that affects the scores, or their gold data differ.

    Examples:
        >>> from semgauge import smatch
        >>> check_baseline(smatch.score("(a / b)", "(a / b)"), smatch.score("(a / b)", "(a / c)"))
        Traceback (most recent call last):
        semgauge.errors.InputError: the baseline was scored against other gold data
    """
    if not isinstance(baseline, Result) or not isinstance(result, Result):
        raise InputError("check_baseline takes two results; read a stored one with semgauge.load")
    if changes := _different_settings(baseline, result):
        advice = "use the baseline's (the first of each pair), or score it again"
        cause = f"the baseline was scored with other settings: {changes}; {advice}"
        raise InputError(cause, source)
    if not baseline.gold_digest or not result.gold_digest:
        cause = "a result that was scored with comparable=False has no digest of its gold data"
        raise InputError(f"the baseline cannot be checked: {cause}", source)
    if len(baseline) != len(result) or not same_gold(baseline, result):
        cause = "the baseline was scored against other gold data"
        if len(baseline) != len(result):
            cause += f" ({len(baseline):,} items then, and {len(result):,} now)"
        if (version := signature_version(baseline.signature)) != signature_version(
            result.signature
        ):
            cause += (
                f", or semgauge {version}, which scored it, read the same data otherwise (the "
                "changelog says where); then score the baseline again"
            )
        raise InputError(cause, source)


def check_pair(first: str, other: str, one: Result, two: Result) -> None:
    """Two results of a comparison, after their names. Other settings get only a warning."""
    if one.metric != two.metric:
        kinds = f"{one.metric} and {two.metric}"
        raise InputError(f"{first} and {other} are results of different metrics, {kinds}")
    if changes := _different_settings(one, two):
        message = f"{first} and {other} were scored differently: {changes}"
        if not same_gold(one, two):  # as the settings read it
            raise InputError(f"{message}; they do not see the same gold data")
        warn(message)
    if not one.gold_digest and not two.gold_digest:
        message = f"{first} and {other} have no digest, so their gold data may differ"
        warn(message)


def _different_settings(first: Result, second: Result) -> str:
    if first.metric != second.metric:
        return f"metric {first.metric} against {second.metric}"
    ones, others = first.scoring_settings(), second.scoring_settings()
    pairs = {name: (ones.get(name, "none"), others.get(name, "none")) for name in ones | others}
    return ", ".join(
        f"{name} {one} against {other}"
        for name, (one, other) in pairs.items()
        if one != other and None not in (one, other)
    )


def same_gold(one: Result, reference: Result) -> bool:
    one = one.aligned(reference)
    return one.has_gold_of(reference) or reference.has_gold_of(one)
