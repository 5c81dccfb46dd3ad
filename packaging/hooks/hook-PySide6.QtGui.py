"""Replaces PyInstaller's own hook, which takes every plugin of Qt's and all the libraries behind them."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# GTK brings a whole desktop, the virtual keyboard is GPL, and the rest serve screens that we never run on.
UNWANTED = re.compile(r"gtk3|virtualkeyboard|egl|evdev|tuio|linuxfb|vkkhr|vnc|qpdf", re.IGNORECASE)

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(path, target) for path, target in binaries if not UNWANTED.search(path.rpartition("plugins")[2])]
