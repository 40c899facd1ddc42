import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stats.web import colours
from tests.support.hub import ROOT


def test_contrast_is_wcags():
    assert colours.contrast("#000000", "#ffffff") == pytest.approx(21)
    assert colours.contrast("#ffffff", "#777777") < 4.5 < colours.contrast("#767676", "#ffffff")


def test_the_themes_have_the_colours_of_the_stylesheet():
    css = (ROOT / "static/css/tokens.css").read_text()
    tokens = {name: pair for name, *pair in re.findall(r"--(\w+): light-dark\((.+), (.+)\)", css)}
    for index, theme in enumerate((colours.LIGHT, colours.DARK)):
        backgrounds = tokens["canvas"][index], tokens["surface"][index]
        assert theme.accent == tokens["accent"][index]
        assert theme.background == min(backgrounds, key=lambda b: colours.contrast(b, theme.ink))
        assert not colours.fault_in(theme.accent, theme)


@given(st.binary(min_size=3, max_size=3), st.sampled_from([colours.LIGHT, colours.DARK]))
def test_the_shade_that_is_offered_is_always_taken(channels, theme):
    assert not colours.fault_in(colours.nearest_readable(f"#{channels.hex()}", theme), theme)
