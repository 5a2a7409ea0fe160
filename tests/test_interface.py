"""What holds for every public name and every flag."""

import inspect
import re
import typing
from importlib import import_module

import pytest

import semgauge
from semgauge import cli

MODULES = [semgauge, *[import_module(f"semgauge.{name}") for name in semgauge.METRICS]]
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if callable(getattr(module, name))
}


def functions_of(thing):
    if inspect.isfunction(thing):
        return [thing]
    members = inspect.getmembers(thing, lambda x: inspect.isfunction(x) or inspect.ismethod(x))
    return [
        function
        for name, function in members
        if function.__module__.startswith("semgauge") and not name.startswith("_")
    ]


@pytest.mark.parametrize("name", PUBLIC)
def test_each_option_is_named_and_typed(name):
    assert inspect.getdoc(PUBLIC[name])
    typing.get_type_hints(PUBLIC[name])
    for function in functions_of(PUBLIC[name]):
        hints = typing.get_type_hints(function)
        for parameter in inspect.signature(function).parameters.values():
            assert parameter.kind != parameter.VAR_KEYWORD, function
            assert parameter.name in {*hints, "self"}, function


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_dir_lists_the_public_names(module):
    assert set(module.__all__) <= set(dir(module))


@pytest.mark.parametrize("metric", semgauge.METRICS)
@pytest.mark.parametrize("name", ["score", "score_files", "score_systems"])
def test_each_metric_has_the_same_three_functions(metric, name):
    function = PUBLIC[f"semgauge.{metric}.{name}"]
    assert all(part in function.__doc__ for part in ("Args", "Returns", "Raises", "Example"))
    with pytest.raises(TypeError, match=f"^{name}\\(\\) got an unexpected keyword argument"):
        function(misspelt=1)


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_each_flag_takes_dashes_and_underscores(run, command):
    flags = set(re.findall(r"(?m)^  (--[a-z]+[-_][-_a-z]+)", run(command, "--help")[1]))
    assert flags
    for flag in flags:
        for mark in "-_":
            spelled = f"--{re.sub('[-_]', mark, flag[2:])}"
            error = run(command, f"{spelled}=", f"{spelled}")[2]
            assert f"argument {flag}" in error or f"/{flag}" in error or f"{flag}/" in error
