"""The manual's commands give what it shows, its links lead somewhere, and it names all the API."""

import os
import re
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

import semgauge
from tests.places import EXAMPLES, ROOT

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]}
SESSIONS = [
    pytest.param(block, id=f"{path.stem}-{number}")
    for path, text in sorted(PAGES.items())
    for number, block in enumerate(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
]


def replay(block, folder):
    """What the commands of a console block print."""
    shutil.copytree(EXAMPLES, folder / "examples")
    commands = [line[2:] for line in block.splitlines() if line.startswith("$ ")]
    script = "\n".join([f'semgauge() {{ "{sys.executable}" -m semgauge "$@"; }}', *commands])
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("block", SESSIONS)
def test_console_examples(block, tmp_path):
    shown = "".join(line for line in block.splitlines(True) if not line.startswith("$ "))
    assert replay(block, tmp_path).rstrip() == shown.rstrip()


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: path.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
        assert anchor in [
            "",
            *[re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings],
        ]


@pytest.mark.parametrize("module", ["semgauge", *[f"semgauge.{x}" for x in semgauge.METRICS]])
def test_the_reference_is_generated_for_each_module(module):
    assert f"\n::: {module}\n" in PAGES[ROOT / "docs" / "reference.md"]
    assert all(hasattr(import_module(module), name) for name in import_module(module).__all__)
