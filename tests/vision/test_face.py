"""The aligned face, its quality, and its signature."""

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.factories import DETECTION, FRAME_SIZE, face_image
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.geometry import corners_of
from vehicle_gui.domain.signature import COMPARABLE, NETWORK_CELLS, Signature
from vehicle_gui.domain.verifier import PAPER_HOG, HogSettings
from vehicle_gui.vision.face import BLANK, cut_face, plate_alignment, shown, warp_face, whole_face
from vehicle_gui.vision.hog import hog
from vehicle_gui.vision.signature import describe

CORNERS = np.array(DETECTION.plate_corners)


def frame(plate="white"):
    image = Image.new("RGB", FRAME_SIZE, "#345")
    image.paste(face_image(4), (192, 120))
    image.paste(plate, (*CORNERS[0].astype(int), *CORNERS[2].astype(int)))
    return np.array(image)[..., ::-1].copy()


def face_at(image, corners=CORNERS):
    return warp_face(image, plate_alignment(corners_of(corners)), corners_of(corners))


def test_the_plate_leaves_no_trace():
    white, yellow = (cut_face(frame(plate), DETECTION) for plate in ("white", "yellow"))
    assert np.array_equal(white.image, yellow.image)
    assert (white.image[104:120, 95:160] == BLANK).all()


def test_a_ready_cut_face_has_its_plate_blanked_too():
    corners = corners_of(CORNERS - (192, 120))
    white, yellow = (whole_face(frame(plate)[120:280, 192:448], corners) for plate in ("white", "yellow"))
    assert np.array_equal(white.image, yellow.image)


@pytest.mark.parametrize(("angle", "zoom"), [(25, 1), (-12, 2.3), (0, 5)])
def test_the_face_is_the_same_however_the_camera_is_held(angle, zoom):
    move = cv2.getRotationMatrix2D((320, 200), angle, zoom) + np.array([0, 0, 700])
    moved = face_at(cv2.warpAffine(frame(), move, (2000, 1600)), CORNERS @ move[:, :2].T + move[:, 2])
    assert np.abs(moved.image.astype(int) - face_at(frame()).image).mean() < 6


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: face_at(image[215:, 270:370], CORNERS - (270, 215)),
        lambda image: face_at(image // 30),
        lambda image: face_at(cv2.resize(image, None, fx=0.2, fy=0.2), CORNERS * 0.2),
        lambda image: face_at(image, CORNERS + 5000),
        lambda image: face_at(image, CORNERS[[0, 0, 0, 0]]),
    ],
    ids=["close-up", "dark", "tiny", "outside", "no area"],
)
def test_a_poor_face_is_not_comparable(spoil):
    assert face_at(frame()).quality > COMPARABLE
    poor = spoil(frame())
    assert poor.quality < COMPARABLE
    assert all(np.isfinite(getattr(describe(poor), part)).all() for part in ("hog", "colour", "network"))


@pytest.mark.parametrize(
    ("settings", "length"),
    [(PAPER_HOG, 800), (HogSettings(128, 16, 0, 9), 576), (HogSettings(32, 32, 0, 2), 2)],
)
def test_the_hog_has_the_length_of_equation_1(settings, length):
    image = face_at(frame()).image
    found = hog(image, shown(image), settings)
    assert found.shape == (length,)
    assert found.min() >= 0 < found.max()


def test_an_edge_votes_in_its_own_block_and_orientation():
    image = np.full((160, 256, 3), 30, np.uint8)
    image[:, 40:] = 220  # brighter to the right, in the second column of blocks
    blocks = hog(image, shown(image)).reshape(10, 10, 8)
    assert np.unravel_index(blocks[5].argmax(), (10, 8)) == (1, 0)
    assert not blocks[:, 4:].any()


def test_a_blanks_edge_is_not_described():
    image = np.full((160, 256, 3), 30, np.uint8)
    image[:60] = BLANK
    assert not hog(image, shown(image)).any()


def test_impossible_hog_settings_are_named():
    with pytest.raises(UserError, match="overlap T must be from 0 to 31, not 32"):
        HogSettings(overlap=32)


def test_a_face_under_infrared_has_no_colour():
    grey = cv2.cvtColor(cv2.cvtColor(frame(), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert not describe(face_at(grey)).colour.any()
    assert np.linalg.norm(describe(face_at(frame())).colour) == pytest.approx(1, abs=0.01)


def test_storing_a_signature_changes_nothing():
    signature = describe(face_at(frame()))
    stored = Signature.from_bytes(signature.to_bytes())
    assert len(signature.network) % np.prod(NETWORK_CELLS) == 0
    for part in "hog", "colour", "network":
        assert np.array_equal(getattr(stored, part), getattr(signature, part))
