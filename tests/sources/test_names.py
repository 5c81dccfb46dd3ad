from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_text
from vehicle_gui.sources.camera_reads import camera_read
from vehicle_gui.sources.names import Name, Role, parse_name
from vehicle_gui.sources.templates import FIELDS, Template

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)
T = datetime(2026, 3, 14, 8, 15, 30)
MS, US = T.replace(microsecond=123000), T.replace(microsecond=123456)
PLAIN = "Date and time"


@pytest.mark.parametrize(
    ("path", "preset", "time", "plate"),
    [
        ("20260314081530123_AB12CDE_VEHICLE_DETECTION.jpg", "Hikvision", MS, "AB12CDE"),
        ("34_20260314081530123_AB12CDE_VEHICLE_DETECTION.jpg", "Hikvision", MS, "AB12CDE"),
        ("10.0.0.4_01_20260314081530123_蓝京A12345_VEHICLE_DETECTION.JPG", "Hikvision", MS, "京A12345"),
        ("20260314081530123_VEHICLE_DETECTION.jpg", "Hikvision", MS, None),
        ("34_20260314081530123_VEHICLE_DETECTION_PLATE.jpg", "Hikvision", MS, None),
        ("20260314081530123_AB12CDE_BACKGROUND.jpg", "Hikvision", MS, "AB12CDE"),
        ("44/20260314081530_123456roi_AB12CDE_1001.jpg", "Axis", US, "AB12CDE"),
        ("SERIAL/2026-03-14/001/jpg/08/15/30[M][0@0][0].jpg", "Dahua", T, None),
        ("SERIAL/2026-03-14/001/jpg/08/15.30[M][0@0][0].jpg", "Dahua", T, None),
        ("SERIAL/2026-03-14/pic_001/08/08.15.30[M][0@0][0].jpg", "Dahua", T, None),
        ("SERIAL/2026-03-14/001/pic_001/08/08.15.30[M][0@0][0].jpg", "Dahua", T, None),
        ("cam1/2026/03/14/20260314-081530_cam1_AB12CDE.jpg", "Vivotek", T, "AB12CDE"),
        ("camera-1_screenshots/26-03-14/08-15-30.123456.jpg", "Plate Recognizer", US, None),
        ("site1-cam1-1773476130123.jpg", "OpenALPR", MS.replace(tzinfo=UTC), None),
        ("2026/03/14/Gate_00_20260314081530.mp4", "Reolink", T, None),
        ("20260314-081530_0007.jpg", PLAIN, T, None),
        ("20260314-081530_gate_AB12CDE.jpg", PLAIN, T, None),
        ("cam1/2026/03/14/20260314-081530_lane_0007.jpg", PLAIN, T, None),
        ("Snap 2026-03-14 at 08.15.30.png", PLAIN, T, None),
        ("20260314T081530Z.jpg", PLAIN, T.replace(tzinfo=UTC), None),
        ("2026-03-14T08-15-30.123+0100.jpg", PLAIN, MS.replace(tzinfo=timezone(timedelta(hours=1))), None),
        ("IMG_0007.JPG", None, None, None),
        ("AB12CDE.jpg", None, None, None),
        ("20261399081530123_AB12CDE_VEHICLE_DETECTION.jpg", None, None, None),
        ("19700101-000012.jpg", None, None, None),
        ("serial-9920260314081530.jpg", None, None, None),
    ],
)
def test_what_a_name_says(path, preset, time, plate):
    name = parse_name(f"/srv/cameras/{path}")
    assert (name.preset, name.time, name.plate) == (preset, time, plate)


def test_a_plate_crop_shares_its_event_with_the_vehicles_picture():
    whole = parse_name("/44/20260314081530_123456roi_AB12CDE_1001.jpg")
    crop = parse_name("/44/20260314081530_123456lp_AB12CDE_1002.jpg")
    assert (whole.role, crop.role) == (Role.VEHICLE, Role.PLATE_CROP)
    assert whole.event == crop.event is not None


def test_an_own_template_comes_first_and_the_presets_take_the_rest():
    own = r"{DD}.{MM}.{YY}\{plate} ({hh}h{mm}m{ss}).jpg"
    assert parse_name("/in/14.03.26/ab-12-cde (08h15m30).JPG", own) == Name("Template", T, "AB12CDE")
    assert parse_name("/in/20260314-081530.jpg", own) == Name(PLAIN, T)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{year}_{plate}", "{year} is not a field"),
        ("{plate", "brace"),
        ("{hh}{mm}{ss}", "lacks {YYYY} {MM} {DD}"),
        ("{plate}{plate}", "only once"),
        ("IMG_*", "needs a time"),
        ("{plate}" + "x" * 300, "at most 300"),
    ],
)
def test_a_faulty_template_says_what_is_wrong(text, complaint):
    with pytest.raises(UserError) as refusal:
        Template(text)
    assert complaint in str(refusal.value)


def test_many_stars_do_not_hang():
    assert Template("*a" * 100 + "*{plate}b").match("a" * 255) is None


@seeded
@given(
    time=st.datetimes(datetime(2000, 1, 1), datetime(2099, 12, 31)),
    plate=st.text("ABCXYZ123789京", min_size=4, max_size=9),
    order=st.permutations(["YYYY", "MM", "DD", "hh", "mm", "ss", "fraction", "plate"]),
    between=st.lists(st.sampled_from(["_", "/", "_(x)_", "_[+]_", "_*_"]), min_size=8, max_size=8),
)
def test_a_name_made_from_a_template_reads_back(time, plate, order, between):
    text = "".join(f"{gap}{{{field}}}" for field, gap in zip(order, between, strict=True))
    digits = f"{time:%Y %m %d %H %M %S %f}".split()
    values = dict(zip(["YYYY", "MM", "DD", "hh", "mm", "ss", "fraction"], digits, strict=True))
    path = "/in/" + text.format(**values, plate=plate).replace("*", "any") + ".jpg"
    assert parse_name(path, text) == Name("Template", time, plate)


@seeded
@given(st.text(max_size=24))
def test_a_camera_read_is_spelt_as_plates_are_stored(text):
    read = camera_read(text)
    assert read is None or (read.isalnum() and plate_text(text).endswith(read))


@seeded
@given(
    st.sampled_from(["noPlate", "unknown", "unlicensed", "none", "null", "--", "无车牌", ""]), st.randoms()
)
def test_no_plate_in_any_letter_case(marker, dice):
    assert camera_read(" " + "".join(dice.choice([c.upper(), c.lower()]) for c in marker)) is None


PIECES = [
    *(f"{{{field}}}" for field in FIELDS),
    *"*/\\_-.{}[]()?+\n\0٣²",
    "20260314",
    "081530",
    "_PLATE",
    "roi_",
]
soup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


@settings(seeded, max_examples=400)
@given(soup, soup)
def test_fuzzed_names_and_templates_are_parsed_or_refused(path, text):
    assert isinstance(parse_name(path), Name)
    with suppress(UserError):
        assert isinstance(parse_name(path, text + "{plate}"), Name)
