"""Registries' colour words, as the basic colours that a camera can tell apart."""

import re
from functools import lru_cache

# English, Dutch, German, French, Spanish, Hebrew and Chinese. Grey is silver. Orange, purple, pink,
# gold, beige and cream lie between two basic colours, so nothing is concluded from them.
_WORDS = {
    "black": "black zwart schwarz noir negro שחור 黑 黑色",
    "blue": "blue navy blauw blau bleu azul כחול תכלת 蓝 蓝色",
    "brown": "brown bronze bruin braun marron brun marrón חום 棕 棕色",
    "green": "green groen grün vert verde ירוק 绿 绿色",
    "red": "red maroon burgundy rood rot rouge rojo אדום בורדו 红 红色",
    "silver": "silver grey gray grijs zilver silber grau gris argent plata אפור כסף כסוף 灰 灰色 银 银色",
    "white": "white wit weiss blanc blanco לבן 白 白色",
    "yellow": "yellow geel gelb jaune amarillo צהוב 黄 黄色",
}
_BASIC = {word: colour for colour, words in _WORDS.items() for word in words.split()}


@lru_cache(maxsize=4096)
def basic_colour(text: str) -> str | None:
    """One of `vehicles.COLOURS`; None for an unknown word, or for two colours as in "black/white"."""
    found = {_BASIC[word] for word in re.findall(r"\w+", text.casefold()) if word in _BASIC}
    return found.pop() if len(found) == 1 else None
