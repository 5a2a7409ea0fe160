"""Each metric's command on the examples, for one system or several."""

from tests.places import EXAMPLES

LIGHTHOUSES = EXAMPLES / "parent" / "lighthouses"
SYSTEMS = {
    "smatch": [EXAMPLES / "amr" / "test.amr", EXAMPLES / "amr" / "other.amr"],
    "parent": [LIGHTHOUSES / "terse.txt", LIGHTHOUSES / "chatty.txt"],
    "kg": [EXAMPLES / "kg" / "frequency.json", EXAMPLES / "kg" / "neighbours.json"],
    "wordsim": [EXAMPLES / "wordsim" / "spelling", EXAMPLES / "wordsim" / "vectors.txt"],
}


def command(metric, *systems):
    """It may write to the working folder."""
    if metric == "smatch":
        return ["smatch", "-f", *systems, EXAMPLES / "amr" / "gold.amr"]
    if metric == "parent":
        gold = "-r", LIGHTHOUSES / "references.txt", "-t", LIGHTHOUSES / "tables.jl"
        return ["parent", "-p", *systems, *gold]
    if metric == "kg":
        return ["kg", "--system-outputs", *systems, "--no-figures"]
    folders = [path for path in systems if path.is_dir()]
    vectors = [path for path in systems if not path.is_dir()]
    datasets = ["--datasets", EXAMPLES / "wordsim" / "datasets"]
    flags = ["--vectors", *vectors, *datasets] if vectors else []
    return ["wordsim", *folders, *flags, "--output-dir", "output"]
