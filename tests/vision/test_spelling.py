import numpy as np

from vehicle_gui.domain.plates import ALPHABET, PlateRead
from vehicle_gui.vision.plate_reader import agreed, characters, spell


def steps(*columns):
    """The reader's output; a column is a character, "_" for the blank, or chances by character."""
    chances = np.zeros((len(columns), 1 + len(ALPHABET)), np.float32)
    for row, column in zip(chances, columns, strict=True):
        for character, chance in ({column: 1} if isinstance(column, str) else column).items():
            row[("_" + ALPHABET).index(character)] = chance
    return characters(chances)


def test_repeats_need_a_gap():
    assert spell(steps(*"AAB_B_1_12")).text == "ABB112"


def test_a_format_settles_look_alikes():
    rows = steps("A", {"8": 0.6, "B": 0.4}, "I", "2", "C", "0", "E")
    assert spell(rows).text == "A8I2C0E"
    assert spell(rows).doubtful
    settled = spell(rows, ("LLDD LLL",))
    assert settled.text == "AB12COE"
    assert not settled.doubtful


def test_a_format_never_bends_a_confident_foreign_plate():
    assert spell(steps(*"1234BCD"), ("Italy",)).text == "1234BCD"


def test_hesitating_between_o_and_zero_is_no_doubt():
    read = spell(steps("A", "B", {"O": 0.55, "0": 0.45}, {"O": 0.45, "0": 0.55}, "7"))
    assert len(read.text) == 4
    assert not read.doubtful


def test_guesses_and_scraps():
    assert spell(steps(*({a: 0.4, "X": 0.3, "Y": 0.3} for a in "ABCDE"))) is None
    assert spell(steps(*"AB")) is None
    assert spell(steps(*"AB1")).partial


def test_cuts_that_disagree_leave_that_character_doubtful():
    eight, bee = PlateRead("A812", (1, 0.9, 1, 1)), PlateRead("AB12", (1, 0.95, 1, 1))
    read = agreed([eight, bee, eight])
    assert read.text == "A812"
    assert [sure > 0.8 for sure in read.confidences] == [True, False, True, True]
    assert not agreed([eight, eight, PlateRead("AB12", (1, 0.3, 1, 1))]).doubtful
