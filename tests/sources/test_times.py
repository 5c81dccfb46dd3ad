from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vehicle_gui.domain.errors import UserError
from vehicle_gui.sources.times import YEARS, FrameTime, file_time, frame_time, from_epoch, from_iso, time_zone

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)
LONDON = ZoneInfo("Europe/London")
instants = st.datetimes(datetime(2002, 1, 1), datetime(2098, 1, 1), timezones=st.just(UTC))
zones = st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]).map(
    ZoneInfo
)


@pytest.mark.parametrize("hour", [0, 1])
def test_a_time_that_occurs_twice_is_ambiguous_and_follows_the_file(hour):
    truth = datetime(2026, 10, 25, hour, 30, tzinfo=UTC)
    found = frame_time({"name": datetime(2026, 10, 25, 1, 30)}, LONDON, truth + timedelta(seconds=2))
    assert found == FrameTime(truth, "name", ambiguous=True)


def test_a_time_that_the_clocks_skipped_is_ambiguous():
    assert frame_time({"name": datetime(2026, 3, 29, 1, 30)}, LONDON, datetime.now(UTC)).ambiguous


def test_a_stated_offset_overrules_the_zone_and_is_never_ambiguous():
    stated = {"sidecar": from_iso("2026-10-25T01:30:00+01:00"), "name": datetime(2026, 1, 1)}
    assert frame_time(stated, LONDON, datetime.now(UTC)) == FrameTime(
        datetime(2026, 10, 25, 0, 30, tzinfo=UTC), "sidecar"
    )


@seeded
@given(instants, zones)
def test_local_time_leads_back_to_the_instant(instant, zone):
    assert frame_time({"name": instant.astimezone(zone).replace(tzinfo=None)}, zone, instant).utc == instant


@seeded
@given(instants, zones)
def test_iso_and_epoch_times_read_back(instant, zone):
    whole = instant.replace(microsecond=0)
    assert from_iso(instant.astimezone(zone).isoformat()) == instant
    assert from_epoch(f"{whole.timestamp():.0f}") == whole
    assert from_epoch(f"{whole.timestamp():.0f}007") == whole + timedelta(milliseconds=7)


@seeded
@given(st.text("0123456789-:T+Z. ٣²", max_size=32) | st.text("0123456789", min_size=10, max_size=13))
def test_fuzzed_times_are_plausible_or_none(text):
    assert all(time is None or time.year in YEARS for time in (from_iso(text), from_epoch(text)))


@pytest.mark.parametrize("name", ["Mars/Olympus", "", "Europe", "../etc"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(UserError, match="not a time zone"):
        time_zone(name)


@pytest.mark.parametrize("mtime_ns", [-(2**63), -1, 0, 2**80])
def test_any_file_time_can_be_shown(mtime_ns):
    assert datetime(1970, 1, 2, tzinfo=UTC) < file_time(mtime_ns) < datetime(2107, 1, 1, tzinfo=UTC)
