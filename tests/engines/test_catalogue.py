"""Routing among the shipped bundles."""

import pytest

from fairseq_styleeq.engines.catalogue import SHIPPED, Catalogue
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


def test_only_the_listed_styles_default_to_rewrite_and_a_users_bundle_comes_first(monkeypatch, tmp_path):
    monkeypatch.setattr("fairseq_styleeq.engines.catalogue.REWRITTEN_BY_DEFAULT", {"gothic", "kjv"})
    (own := tmp_path / "own").symlink_to(SHIPPED[0])

    def defaults(catalogue):
        return [catalogue.route(Request(style=style)).request.mode for style in ("Gothic", "kjv", "scifi")]

    assert defaults(Catalogue()) == ["rewrite", "rewrite", "faithful"]
    assert defaults(Catalogue(own)) == ["faithful", "rewrite", "faithful"]
    assert Catalogue().route(Request(style="gothic", choices=True)).request.mode == "faithful"
    assert Catalogue(own).find("gothic")[1].directory == own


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
