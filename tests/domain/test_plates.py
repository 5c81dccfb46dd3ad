import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plate_formats import PRESETS, check_format, layouts
from vehicle_gui.domain.plates import look_alike_key, plate_key, plate_text


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("ab12 cde", "AB12CDE"),
        ("АВ-12·сх", "AB12CX"),
        ("ＡＢ１２", "AB12"),
        ("京 a·00001", "京A00001"),
        ("--", ""),
    ],
)
def test_one_spelling(typed, text):
    assert plate_text(typed) == text


def test_only_characters_of_one_shape_are_one_plate():
    assert plate_key("AB2ICDO") == plate_key("AB21CD0")
    assert plate_key("AB12CDE") != plate_key("A812C0E")
    assert look_alike_key("AB12CDE") == look_alike_key("A812C0E")


@settings(derandomize=True, deadline=None)
@given(
    st.text(st.characters(categories=["Lu", "Ll", "Lo", "Nd", "P", "Z"], max_codepoint=0x9FFF), max_size=12)
)
def test_a_stored_plate_finds_itself(typed):
    assert plate_key(plate_text(typed)) == plate_key(typed)
    assert look_alike_key(plate_key(typed)) == look_alike_key(typed)


def test_formats():
    assert layouts(("ll-dd?", "spain")) == {"LLD", "LLDD", "DDDDLLL"}
    assert all(layouts((name,)) for name in PRESETS)


@pytest.mark.parametrize("text", ["", "AB12CDE", "Atlantis", "L??", "L?" * 12, "L" * 13])
def test_a_bad_format_says_what_is_allowed(text):
    with pytest.raises(UserError, match="L for a letter"):
        check_format(text)
