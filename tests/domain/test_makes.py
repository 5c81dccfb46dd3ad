import pytest

from vehicle_gui.domain.colour_names import basic_colour
from vehicle_gui.domain.makes import fits, make_name, model_name, same_model


@pytest.mark.parametrize(
    ("cell", "make"),
    [
        ("VW", "Volkswagen"),
        ("VOLKSWAGEN AG", "Volkswagen"),
        ("mercedes benz", "Mercedes-Benz"),
        ("SKODA", "Škoda"),
        ("טויוטה יפן", "Toyota"),
        ("MANITOU", "Manitou"),
        ("N.v.t.", ""),
    ],
)
def test_spellings_of_a_make_merge(cell, make):
    assert make_name(cell) == make


@pytest.mark.parametrize(
    ("make", "cell", "model"),
    [
        ("Volkswagen", "VW GOLF 1.4 TSI", "Golf"),
        ("Mazda", "MAZDA3", "3"),
        ("Mazda", "CX 5 SKYACTIV", "CX 5"),
        ("BMW", "320d xDrive", "3 Series"),
        ("BMW", "X5", "X5"),
        ("Mercedes-Benz", "E 220 CDI", "E-Class"),
        ("Mercedes-Benz", "GLC 300", "GLC"),
        ("Hyundai", "Santa Fe 2.2", "Santa Fe"),
        ("Toyota", "YARIS CROSS HYBRID", "Yaris Cross"),
        ("Tesla", "MODEL 3", "Model 3"),
        ("Peugeot", "208", "208"),
    ],
)
def test_a_model_loses_its_make_and_trim(make, cell, model):
    assert model_name(make, cell) == model


@pytest.mark.parametrize(
    ("name", "make", "model", "verdict"),
    [
        ("vw_golf3", "Volkswagen", "Golf", True),
        ("vauxhall_astra_new", "Opel", "Astra", True),
        ("Toyota", "Toyota", "Camry", True),
        ("Toyota Camry", "Toyota", "", True),
        ("Golf", "Volkswagen", "Golf", True),
        ("Toyota Yaris", "Toyota", "Camry", False),
        ("Peugeot 2008", "Peugeot", "208", False),
        ("Mazda CX-30", "Mazda", "CX-3", False),
        ("Kia Rio", "Toyota", "Camry", None),
        ("taxi", "Toyota", "Camry", None),
    ],
)
def test_whether_a_taught_name_fits_a_row(name, make, model, verdict):
    assert fits(name, make, model) is verdict


def test_generations_and_bare_makes_may_be_one_model():
    assert same_model("ford_fiesta", "Ford Fiesta new")
    assert same_model("Ford", "Ford Focus")
    assert same_model("Avero", "Avero Lumen")
    assert not same_model("Ford Fiesta", "Ford Focus")
    assert not same_model("Avero Ridge", "Avero Lumen")


@pytest.mark.parametrize(
    ("text", "colour"),
    [("GRIJS", "silver"), ("Dark grey", "silver"), ("לבן", "white"), ("black/white", None), ("beige", None)],
)
def test_colour_words(text, colour):
    assert basic_colour(text) == colour
