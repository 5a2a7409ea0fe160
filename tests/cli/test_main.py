"""The installed programs, as processes."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from semgauge import __version__
from tests.places import EXAMPLES

SCRIPTS = Path(sysconfig.get_path("scripts"))
GOLD = EXAMPLES / "amr" / "gold.amr"
ARGUMENTS = {
    "smatch": ["-f", "amr/test.amr", "amr/gold.amr"],
    "smatch-table": ["--fd", "amr/annotators", "-f", "s1"],
    "parent": ["-p", "parent/predictions.txt", "-r", "parent/references0.txt"],
}
ARGUMENTS["parent"] += ["-t", "parent/tables.jl"]


def process(*command, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, cwd=EXAMPLES, **options)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_each_way_to_start_a_command_agrees(name):
    starts = (
        [SCRIPTS / name],
        [SCRIPTS / "semgauge", name],
        [sys.executable, "-m", "semgauge", name],
    )
    [output] = {process(*start, *ARGUMENTS[name], check=True).stdout for start in starts}
    assert "0." in output


@pytest.mark.parametrize("name", ["smatch", "parent"])
def test_scoring_imports_nothing_slow(name):
    imports = process(sys.executable, "-X", "importtime", "-m", "semgauge", name, *ARGUMENTS[name])
    imported = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert f"semgauge.{name}.api" in imported
    assert not imported & {"numpy", "tqdm", "multiprocessing", "concurrent.futures"}


def test_help_and_version(run):
    assert "smatch-table" in run("--help")[1]
    assert run("--version")[:2] == (0, f"semgauge {__version__}\n")
    assert run()[0] == run("bleu")[0] == 2
    assert all(run(name, "--help")[1].startswith(f"usage: semgauge {name}") for name in ARGUMENTS)


def test_standard_input_and_a_terminal_that_is_not_utf8(write):
    graph = write("graph.amr", "(a / \u732b)")
    done = process(
        *(SCRIPTS / "smatch", "-f", "-", graph, "--explain"),
        input="(a / b)",
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert "- a :instance \\u732b" in done.stdout


def test_standard_input_serves_one_file_only():
    done = process(SCRIPTS / "smatch", "-f", "-", "-", input="(a / b)")
    assert (done.returncode, "standard input" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_cannot_be_written(unbuffered):
    command, env = (
        (SCRIPTS / "smatch", "-f", GOLD, GOLD),
        os.environ | {"PYTHONUNBUFFERED": unbuffered},
    )
    with open("/dev/full", "w") as full:
        done = process(*command, stdout=full, env=env)
    assert done.returncode == 2
    assert done.stderr == "smatch: error: cannot write the output: No space left on device\n"
    reader, writer = os.pipe()
    os.close(reader)
    done = process(*command, stdout=writer, env=env)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("redirection", "expected"),
    [
        (">&-", (2, "", "smatch: error: cannot write the output: standard output is closed\n")),
        ("2>&-", (0, "F-score: 1.00\n", "")),
        ("2>/dev/full", (0, "F-score: 1.00\n", "")),
    ],
)
def test_closed_and_full_streams(redirection, expected):
    done = process("sh", "-c", f'"$0" -f "$1" "$1" {redirection}', SCRIPTS / "smatch", GOLD)
    assert (done.returncode, done.stdout, done.stderr) == expected
