import io
import struct
import zlib
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from PIL import Image

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.vision.images import decode, exif_time

PICTURE = Image.fromarray(np.random.default_rng(0).integers(0, 255, (6, 8, 3), np.uint8)).resize((320, 240))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def exif(main=(), details=()):
    block = Image.Exif()
    block.update(main)
    block.get_ifd(0x8769).update(details)
    return block


FORMS = {
    "jpeg": saved(PICTURE, "JPEG", quality=95),
    "progressive": saved(PICTURE, "JPEG", quality=95, progressive=True),
    "cmyk": saved(PICTURE.convert("CMYK"), "JPEG", quality=95),
    "sideways": saved(PICTURE.rotate(90, expand=True), "JPEG", quality=95, exif=exif({0x0112: 6})),
    "alpha": saved(PICTURE.convert("RGBA"), "PNG"),
    "bmp": saved(PICTURE, "BMP"),
    "webp": saved(PICTURE, "WEBP", quality=95),
    "tiff": saved(PICTURE, "TIFF"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_upright_picture(form):
    assert np.abs(decode(FORMS[form])[..., ::-1] - np.asarray(PICTURE, float)).mean() < 3


def test_sixteen_bit_grey_keeps_its_brightness():
    grey = np.asarray(PICTURE.convert("L"))
    assert np.array_equal(decode(saved(Image.fromarray(grey.astype(np.uint16) * 257), "PNG"))[..., 1], grey)


def test_a_vendors_trailer_is_ignored():
    assert np.array_equal(decode(FORMS["jpeg"] + b"\0vendor" * 50), decode(FORMS["jpeg"]))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("share", [0, 0.002, 0.02, 0.5, 0.9, 0.99])
def test_an_unfinished_upload_is_never_taken_for_a_picture(form, share):
    with pytest.raises(UnreadableError):
        decode(FORMS[form][: int(share * len(FORMS[form]))])


def test_a_picture_past_the_limit_is_refused_by_its_header():
    png = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", 10_001, 10_000) + png[24:29]
    with pytest.raises(UnreadableError, match="100 megapixels"):
        decode(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({0x9003: "2026:03:14 08:15:30"}, datetime(2026, 3, 14, 8, 15, 30)),
        (
            {0x9003: "2026:03:14 08:15:30", 0x9011: "+07:00"},
            datetime(2026, 3, 14, 8, 15, 30, tzinfo=timezone(timedelta(hours=7))),
        ),
        ({0x9003: "2026:03:14 08:15:30", 0x9011: "   :  "}, datetime(2026, 3, 14, 8, 15, 30)),
        ({0x9003: "0000:00:00 00:00:00"}, None),
        ({}, None),
    ],
)
def test_exif_time(details, expected):
    assert exif_time(saved(PICTURE, "JPEG", exif=exif({0x010F: "maker"}, details))) == expected
