"""Routing among the shipped bundles."""

import pytest

from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.errors import StyleEQError


@pytest.mark.parametrize(
    ("style", "mode", "bundle"),
    [
        ("Gothic", "rewrite", "prose"),
        ("gothic", "faithful", "literary"),
        ("kjv", "rewrite", "prose"),
        ("kjv", "free", "bible"),
        ("plain", None, "prose"),
        ("asv", None, "bible"),
    ],
)
def test_a_style_and_a_mode_name_a_bundle(style, mode, bundle):
    name, found = Catalogue().find(style, mode=mode)
    assert (name, found.directory.name) == (style.lower(), bundle)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "asv", "mode": "rewrite"}, "asv has no mode rewrite; choose from: faithful, free"),
        ({"style": "kjv", "mode": "free", "siblings": 2}, "kjv cannot take counts from siblings"),
        ({"style": "baroque"}, "unknown style"),
    ],
)
def test_what_no_bundle_serves_is_refused(options, message):
    with pytest.raises(StyleEQError, match=message):
        Catalogue().route(Request(**options))


@pytest.mark.parametrize(
    ("options", "engine", "editor"),
    [
        ({"style": "gothic"}, True, False),
        ({"style": "gothic", "strength": 0}, False, False),
        ({"style": "gothic", "counts": {"negation": 0}}, True, True),
        ({"counts": {"negation": 0}}, False, True),
        ({"counts": {"negation": 0}, "mode": "free"}, True, False),
        ({"counts": {"passive": 0}, "mode": "free"}, False, True),
    ],
)
def test_only_the_engines_that_are_needed_are_on_a_route(options, engine, editor):
    route = Catalogue().route(Request(**options))
    assert (bool(route.engine), bool(route.editors)) == (engine, editor)
