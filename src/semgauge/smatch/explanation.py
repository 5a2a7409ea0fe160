"""Which triples of a pair match, under which mapping."""

from typing import NamedTuple

Triple = tuple[str, str, str]  # source, role, target
Search = tuple[list[int], int, int]  # each test node's gold node or -1, bound steps, and climbs


class Explanation(NamedTuple):
    """Variables keep their graphs' own names, and labels are as the convention compares them."""

    mapping: dict[str, str]  # test variable to gold variable, where that matches a triple
    matched: list[Triple]  # in the test graph's variables
    missing: list[Triple]  # gold triples that are not matched
    surplus: list[Triple]  # test triples that are not matched
    upper_bound: int
    steps: int  # that the exact solver took, of its budget
    climbs: int
    fault: str | None = None  # why a graph is broken, if one is

    def __str__(self) -> str:
        lines = [f"broken: {self.fault}"] if self.fault else []
        lines += ["mapping: " + " ".join(f"{test}={gold}" for test, gold in self.mapping.items())]
        for name, mark in (("matched", "="), ("missing", "-"), ("surplus", "+")):
            triples = getattr(self, name)
            lines.append(f"{name}: {len(triples)}")
            lines += [f"  {mark} {' '.join(triple)}" for triple in triples]
        return "\n".join(lines)
