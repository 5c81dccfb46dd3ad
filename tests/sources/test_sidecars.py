import json
import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.sources.sidecars import Sidecar, parse_day_log, parse_json, parse_xml

LOCAL = datetime(2026, 3, 14, 8, 15, 30, 123000)
TAKEN = LOCAL.replace(tzinfo=UTC)
HIKVISION = """<?xml version="1.0" encoding="UTF-8"?>
<EventNotificationAlert version="2.0" xmlns="http://www.hikvision.com/ver20/XMLSchema">
  <dateTime>2026-03-14T09:15:30.123+01:00</dateTime>
  <ANPR><licensePlate>AB12CDE</licensePlate><confidenceLevel>97</confidenceLevel></ANPR>
</EventNotificationAlert>"""
DAHUA = """{"Plate": {"PlateNumber": "AB12CDE", "IsExist": true, "Confidence": 97},
 "SnapInfo": {"AccurateTime": "2026-03-14 08:15:30.123"}}"""
AXIS = '{"plateUTF8": "АВ12СDЕ", "plateConfidence": "0.97", "capture_timestamp": "1773476130123"}'
DAY_LOG = "timestamp,plate,score,file\r\n2026-03-14 08:15:30.123000+00:00,ab12cde,0.9,/x/26-03-14/a.jpg\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        (parse_xml, HIKVISION, Sidecar(TAKEN, "AB12CDE")),
        (parse_xml, HIKVISION.replace("AB12CDE", "unknown"), Sidecar(TAKEN)),
        (parse_xml, "<annotation><dateTime>2026-03-14</dateTime></annotation>", Sidecar()),
        (parse_json, DAHUA, Sidecar(LOCAL, "AB12CDE")),
        (parse_json, f'{{"Picture": {DAHUA}}}', Sidecar(LOCAL, "AB12CDE")),
        (parse_json, DAHUA.replace("true", "false"), Sidecar(LOCAL)),
        (parse_json, AXIS, Sidecar(TAKEN, "AB12CDE")),
        (parse_json, "[1]", Sidecar()),
        (parse_day_log, DAY_LOG, {"a.jpg": Sidecar(TAKEN, "AB12CDE")}),
        (parse_day_log, DAY_LOG + f"{TAKEN},xy34zzz,0.9,a.jpg", {"a.jpg": Sidecar(TAKEN)}),
    ],
)
def test_what_a_sidecar_says(parse, text, expected, encoding):
    assert parse(text.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("parse", "data"),
    [
        (parse_xml, b""),
        (parse_xml, b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'),
        (parse_xml, b'<?xml version="1.0" encoding="nonsense"?><a/>'),
        (parse_json, b"[" * 100_000),
        (parse_json, b"1" * 100_000),
        (parse_day_log, b"file\n" + b"a" * 200_000),
    ],
    ids=["empty", "entities", "encoding", "deep", "long number", "long cell"],
)
def test_a_sidecar_that_cannot_be_used_is_refused(parse, data):
    with pytest.raises(UnreadableError, match="not usable"):
        parse(data)


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_xml, HIKVISION), (parse_json, DAHUA), (parse_json, AXIS), (parse_day_log, DAY_LOG)],
    ids=["Hikvision", "Dahua", "Axis", "day log"],
)
def test_mutated_sidecars_are_parsed_or_refused(parse, text):
    dice, parsed = random.Random(0), 0
    for _ in range(3000):
        data = bytearray(text.encode())
        for _ in range(dice.randint(1, 3)):
            at, source = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
            data[at : at + dice.randint(0, 8)] = dice.choice(
                [dice.randbytes(1), data[source : source + 8], b""]
            )
        with suppress(UnreadableError):
            parsed += parse(bytes(data)) is not None
    assert 100 < parsed < 3000


KEYS = st.sampled_from(
    [
        "Picture",
        "Plate",
        "PlateNumber",
        "IsExist",
        "SnapInfo",
        "AccurateTime",
        "plateUTF8",
        "capture_timestamp",
    ]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=14),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(values)
def test_json_of_any_shape_is_parsed(value):
    assert isinstance(parse_json(json.dumps(value).encode()), Sidecar)
