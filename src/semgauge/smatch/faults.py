"""What the settings make of a chunk's broken graphs: errors, scores of 0, or pairs left out."""

from __future__ import annotations

from semgauge.errors import InputError
from semgauge.smatch.batches import Scored
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.reading import Fault, Reading
from semgauge.smatch.settings import Settings

_TEST_ADVICE = "--on-error zero scores a broken test graph as 0 (in Python, on_error='zero')"
_GOLD_ADVICE = "--skip-broken-gold leaves such pairs out (in Python, skip_broken_gold=True)"


class Faults:
    def __init__(self, readings: list[Reading], settings: Settings, first: int) -> None:
        """`readings` are each system's and then gold's, of the pairs from index `first` on."""
        *tests, (self._golds, _) = readings
        self._settings, self._first = settings, first
        self.left_out = {
            x.spot: x for x in self._golds if settings.skip_broken_gold and not x.is_fatal
        }
        self._broken = [
            [x for x in faults if x.is_fatal or x.spot not in self.left_out] for faults, _ in tests
        ]
        self._repaired = [[x for x in spots if x not in self.left_out] for _, spots in tests]

    def errors(self) -> tuple[InputError, ...]:
        """The faults that the settings do not let pass, in the order of the pairs."""
        raises = self._settings.on_error == "raise"
        tests = [x for faults in self._broken for x in faults if raises or x.is_fatal]
        golds = [x for x in self._golds if x.spot not in self.left_out]
        faults = advised(tests, _TEST_ADVICE) + advised(golds, _GOLD_ADVICE)
        return tuple([fault.error for fault in sorted(faults, key=lambda fault: fault.spot)])

    def first_forgiven(self) -> InputError | None:
        return next((fault.error for faults in self._broken for fault in faults), None)

    def indices(self, system: int) -> tuple[list[int], list[int]]:
        """Of the pairs whose test graph is broken, and of those whose test graph was repaired."""
        broken = [self._first + fault.spot[0] for fault in self._broken[system]]
        return broken, [self._first + position for position, _ in self._repaired[system]]

    def skipped(self) -> list[int]:
        return [self._first + position for position, _ in self.left_out]

    def mark(self, scored: Scored, system: int) -> None:
        """Empty the rows of the pairs that are left out, and say in explanations what is broken."""
        explanations = scored.explanations
        # A UMR document loses just the broken sentence, and was aligned without it.
        for position, _ in () if self._settings.document else self.left_out:
            for counts in (scored.columns, *scored.parts.values()):
                for column in counts:
                    column[position] = 0
            if self._first + position in explanations:
                explanations[self._first + position] = Explanation({}, [], [], [], 0, 0, 0)
        for (position, _), error, _ in (*self._broken[system], *self.left_out.values()):
            if (earlier := explanations.get(self._first + position)) and not earlier.fault:
                explanations[self._first + position] = earlier._replace(fault=str(error))


def advised(faults: list[Fault], advice: str) -> list[Fault]:
    """The first fault also says how to let it pass, if that can be done."""
    if not faults or faults[0].is_fatal:
        return faults
    error = faults[0].error
    error = InputError(f"{error.cause}; {advice}", error.source, error.line)
    return [faults[0]._replace(error=error), *faults[1:]]
