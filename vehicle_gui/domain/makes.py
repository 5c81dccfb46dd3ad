"""Names of makes and models: one spelling to show, and a key that survives spellings and trims."""

import re
import unicodedata
from functools import lru_cache

# A make as it is shown, then its other spellings. Makes that are not here still merge across
# letter case, accents and punctuation.
_MAKES = """
Alfa Romeo, Alfa; Aston Martin; Audi, אאודי, אודי, 奥迪; Bentley; BMW, ב מ וו, ב מ ו, 宝马;
Buick, 别克; BYD, 比亚迪; Cadillac; Chery; Chevrolet, Chevy, שברולט, 雪佛兰; Chrysler;
Citroën, סיטרואן; Cupra; Dacia, דאציה; Daewoo; DAF; Daihatsu; Dodge; DS; Ferrari; Fiat, פיאט;
Ford, פורד, 福特; Geely, 吉利; GMC; Great Wall, GWM; Honda, הונדה, 本田; Hyundai, יונדאי, 现代;
Infiniti; Isuzu, איסוזו; Iveco; Jaguar; Jeep; Kia, קיה, 起亚; Lada, VAZ, Лада, ВАЗ; Lancia;
Land Rover; Lexus, לקסוס; Lynk & Co; MAN; Maserati; Mazda, מזדה, מאזדה, 马自达;
Mercedes-Benz, Mercedes, Mercedes-AMG, Merc, Benz, Daimler-Benz, MB, מרצדס בנץ, מרצדס, 奔驰; MG;
Mini; Mitsubishi, מיצובישי; Nissan, ניסאן, 日产; Opel, אופל; Peugeot, פיגו, פיג'ו; Polestar;
Porsche; Renault, רנו; Rolls-Royce; Rover; Saab; Scania; SEAT, סיאט; Škoda, סקודה; Smart;
SsangYong, KGM; Subaru, סובארו; Suzuki, סוזוקי; Tata; Tesla, טסלה; Toyota, טויוטה, 丰田;
Vauxhall; VinFast; Volkswagen, VW, פולקסווגן, 大众; Volvo, וולבו
"""
# One car sold under two badges.
_TWINS = {"vauxhall": "opel"}
# What registries write for "not recorded".
_NOTHING = {
    "",
    "nvt",
    "na",
    "none",
    "null",
    "unknown",
    "notstated",
    "onbekend",
    "nietgeregistreerd",
    "לאידוע",
}
# A model's name is its first word and the rest is trim, unless the first word needs another...
_NEEDS_NEXT = {"grand", "land", "model", "range", "santa", "space", "id", "ioniq", "serie"}
# ...or a later word makes it another car.
_ANOTHER_CAR = {"aircross", "cactus", "connect", "cross", "custom", "evoque", "picasso", "velar", "verso"}


def _words(text: str) -> list[str]:
    """Words without accents, in lower case. Letters and digits part: "CX5" is "cx", "5"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", bare.casefold())


def name_key(text: str) -> str:
    return "".join(_words(text))


def tidy(cell: str) -> str:
    """A cell with single spaces, or nothing where it only says that nothing is known."""
    return "" if name_key(cell) in _NOTHING else " ".join(unicodedata.normalize("NFC", cell).split())


_SHOWN = {
    name_key(spelling): spellings.split(",")[0].strip()
    for spellings in _MAKES.split(";")
    for spelling in spellings.split(",")
}


def _capitalised(text: str) -> str:
    """Registries shout. Short words and codes, such as GLC or CX-5, stay as they are."""
    if not (text.isupper() or text.islower()):
        return text
    return re.sub(r"[^\W\d_]+", lambda word: word[0].title() if len(word[0]) > 3 else word[0].upper(), text)


def known_make(name: str) -> str | None:
    """The well-known make that a name starts with: "vw_golf3" gives "Volkswagen"."""
    words = _words(name)
    starts = ("".join(words[:count]) for count in (3, 2, 1))
    return next((_SHOWN[start] for start in starts if start in _SHOWN), None)


@lru_cache(maxsize=4096)
def make_name(cell: str) -> str:
    """One spelling for a make: "VW" and "VOLKSWAGEN AG" are "Volkswagen"."""
    return known_make(cell) or _capitalised(tidy(cell))


def make_key(make: str) -> str:
    key = name_key(make)
    return _TWINS.get(key, key)


def without_make(make: str, name: str) -> str | None:
    """The rest of a name that starts with any spelling of `make`; None if it does not start so."""
    wanted, rest = make_key(make), None
    for word in list(re.finditer(r"\d+|[^\W\d_]+", name))[:4]:
        start = name_key(name[: word.end()])
        if make_key(_SHOWN.get(start, start)) == wanted:
            rest = name[word.end() :].strip(" -_.,/")
    return rest


def model_name(make: str, cell: str) -> str:
    """A model without its make and trim: "VW GOLF 1.4 TSI" is "Golf", BMW's "320d" is "3 Series"."""
    text = tidy(cell)
    text = (without_make(make, text) or text).replace("_", " ")
    text = re.sub(r"(?i)^(new|nuova|nouvelle) ", "", text)
    if make == "BMW" and (series := re.match(r"(?i)(?:serie )?([1-8])(\d\d|er\b|\b)", text)):
        return f"{series[1]} Series"
    if make == "Mercedes-Benz" and (letter := re.match(r"(?i)(?:classe? )?([A-Z])(?![A-Z])", text)):
        return f"{letter[1].upper()}-Class"
    if make in ("Mercedes-Benz", "Lexus") and (letters := re.match(r"(?i)([A-Z]{2,3})(?![A-Z])", text)):
        return letters[1].upper()  # the number after them is the engine
    if not (words := text.split()):
        return ""
    # "CX 5", "CR V" and "X TRAIL" are one name with a space for its hyphen.
    code = re.match(r"(?i)([A-Z] \w+|[A-Z]{2} (\d+|[A-Z]))( |$)", text)
    count = 2 if code or name_key(words[0]) in _NEEDS_NEXT else 1
    kept = words[:count] + [word for word in words[count:] if name_key(word) in _ANOTHER_CAR]
    return _capitalised(" ".join(kept))


@lru_cache(maxsize=65536)
def fits(name: str, make: str, model: str) -> bool | None:
    """Whether a taught name is this make and model. None if the name is not of this make at all.

    A name or a row without a model fits the whole make. A generation fits its model: "vw_golf3" is a Golf.
    """
    rest = without_make(make, name)
    taught = name_key(model_name(make, name if rest is None else rest))
    registered = name_key(model)
    if rest is None:
        return True if taught and taught == registered and not known_make(name) else None
    shorter, longer = sorted([taught, registered], key=len)
    generation = len(shorter) > 2 and shorter.isalpha() and longer.removeprefix(shorter).isdigit()
    return not shorter or shorter == longer or generation


def same_model(a: str, b: str) -> bool:
    """Whether two taught names may be one model, such as two generations of it."""
    shorter, longer = sorted([_words(a), _words(b)], key=len)
    if name_key(a) == name_key(b) or longer[: len(shorter)] == shorter:  # as a make alone starts its models
        return True
    for one, other in (a, b), (b, a):
        make = known_make(one)
        if make and fits(other, make, model_name(make, without_make(make, one) or "")):
            return True
    return False
