import openpyxl
import pytest

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import registry
from vehicle_gui.services.registry_import import import_file, preview

CLEAN = "plate,make,model,colour\nAB12CDE,Škoda,Octavia,white\n0123456,Peugeot,208,red\n"
EXPECTED = ["Škoda Octavia, white", "Peugeot 208, red"]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "registry.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def registered(site, *plates):
    found = [registry.look_up(site, plate) for plate in plates or ("ab12 cde", "0123456")]
    return [entry and entry.description for entry in found]


def test_an_import_replaces_the_last(any_site, saved):
    import_file(any_site, saved("plate,make\nXY99ZZZ,Kia\n"))
    report = import_file(any_site, saved(CLEAN))
    assert (report.imported.plates, report.unused) == (2, [])
    assert registered(any_site) == EXPECTED
    assert registered(any_site, "XY99ZZZ") == [None]
    registry.remove(any_site)
    assert registry.status(any_site) is None
    assert registered(any_site) == [None, None]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace(",", ";").replace("\n", "\r\n"), "cp1252"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
        ("Export of March, all vehicles\n\n" + CLEAN.replace("\n", "\n,,,\n"), "utf-8"),
        (CLEAN.upper().replace(",", " , "), "utf-8"),
        (CLEAN.replace("0123456", "123456"), "utf-8"),
        (CLEAN.replace("0123456", '="0123456"').replace("AB12CDE", "ab-12-cde"), "utf-8"),
        (CLEAN.replace("plate,make,model,colour", "Kenteken,Merk,Handelsbenaming,Eerste kleur"), "utf-8"),
        (
            CLEAN.replace("plate,make,model,colour", "mispar_rechev,tozeret_nm,kinuy_mishari,tzeva_rechev"),
            "utf-8",
        ),
        (CLEAN.replace("Škoda,Octavia", "SKODA,SKODA OCTAVIA 1.6 TDI"), "utf-8"),
    ],
)
def test_files_as_people_save_them(site, saved, text, encoding):
    assert import_file(site, saved(text, encoding)).unused == []
    assert registered(site) == EXPECTED


def test_a_workbook_with_a_cover_sheet_and_numbers(site, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet()
    for row in (
        ["Plate", "Make", "Model", "Color"],
        ["AB12CDE", "Škoda", "Octavia", "white"],
        [123456, "Peugeot", 208, "red"],
    ):
        sheet.append(row)
    book.save(tmp_path / "registry.xlsx")
    import_file(site, tmp_path / "registry.xlsx")
    assert registered(site) == EXPECTED


def test_a_registry_without_models(site, saved):
    import_file(site, saved("registrationNumber,make,colour\nAB12CDE,VW,BLUE\n"))
    assert registered(site, "AB12CDE") == ["Volkswagen, blue"]


def test_unusable_rows_are_reported_and_rows_that_disagree_accuse_nobody(site, saved):
    rows = (
        ",Kia,Rio,red\n1.23457E+11,Kia,Rio,red\nKL11MNP,Kia,Rio,red\nKL11MNP,Ford,Ka,red\n"
        "ZZ1,,,\nZZ2,a,b,c,d\n"
    )
    report = import_file(site, saved(CLEAN + rows + "AB12CDE,SKODA,OCTAVIA,White\n"))
    assert [line for line, _ in report.unused] == [4, 5, 6, 7, 8, 9]
    assert "rounded" in report.unused[1][1] and "line 7" in report.unused[2][1]
    assert registered(site) == EXPECTED
    assert registered(site, "KL11MNP") == [None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("plate,make\n", "only a header"),
        ("id,brand name\nAB1,Kia\n", "No column is known to hold the plate"),
        ("plate,owner\nAB1,Kim\n", "make, model or colour"),
        ('plate,make\nAB1,"Kia\nAB2,Ford\nAB3,Opel\n', "Line 2 .* opens a quote"),
        ("plate,make\n" + "x" * (1 << 20), "over a million characters"),
    ],
    ids=range(6),
)
def test_a_refused_file_leaves_the_old_registry(site, saved, text, cause):
    import_file(site, saved(CLEAN))
    with pytest.raises(UserError, match=cause):
        import_file(site, saved(text))
    assert registered(site) == EXPECTED


def test_a_cancelled_import_leaves_the_old_registry(site, saved):
    import_file(site, saved(CLEAN))
    stages = []
    progress = Progress(lambda stage, *_: stages.append(stage), lambda: bool(stages))
    with pytest.raises(CancelledError):
        import_file(site, saved("plate,make\nXY99ZZZ,Kia\n"), progress=progress)
    assert registered(site) == EXPECTED


def test_columns_can_be_chosen_in_a_file_without_a_header(site, saved):
    path = saved("Kia,AB12CDE\nFord,XY99ZZZ\n")
    assert "plate" in preview(path).problem
    chosen = {"plate": "2", "make": "1"}
    assert [(row.plate, row.kind.make) for row in preview(path, chosen).rows] == [
        ("AB12CDE", "Kia"),
        ("XY99ZZZ", "Ford"),
    ]
    import_file(site, path, chosen)
    assert registered(site, "AB12CDE", "XY99ZZZ") == ["Kia", "Ford"]


def test_every_plate_of_a_long_registry_is_found(site, saved):
    makes = "Kia", "Ford", "Opel"
    import_file(site, saved("plate,make\n" + "".join(f"X{n}Y,{makes[n % 3]}\n" for n in range(20_000))))
    found = registry.entries(site, [f"X{n}Y" for n in range(0, 21_000, 7)])
    assert {key: entry.make for key, entry in found.items()} == {
        f"X{n}Y": makes[n % 3] for n in range(0, 20_000, 7)
    }
