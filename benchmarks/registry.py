"""Time and memory of `vehicle-gui registry import` on a made-up export in the Dutch layout.

    python -m benchmarks.registry [ROWS]

The peer is Python's csv module, reading the same file and doing nothing with it. Linux only.
"""

import csv
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

MAKES = "VOLKSWAGEN", "VW", "TOYOTA", "OPEL", "PEUGEOT", "FORD", "RENAULT", "KIA", "BMW", "MERCEDES-BENZ"
COLOURS = "GRIJS", "ZWART", "WIT", "BLAUW", "ROOD", "GROEN", "N.v.t."
LETTERS = "BDFGHJKLNPRSTVXZ"


def write_export(path: Path, rows: int) -> None:
    dice = random.Random(0)
    kinds = [
        f"Personenauto,{make},{make} {''.join(dice.choices(LETTERS, k=2))}ARA 1.{dice.randrange(10)} TSI,"
        f"{dice.choice(COLOURS)},20240131\n"
        for make in dice.choices(MAKES, k=50_000)
    ]
    starts = [a + b + c + d for a in LETTERS for b in LETTERS for c in LETTERS for d in LETTERS]
    with path.open("w", encoding="utf-8") as file:
        file.write("Kenteken,Voertuigsoort,Merk,Handelsbenaming,Eerste kleur,Datum eerste toelating\n")
        file.writelines(
            f"{starts[row // 1000]}{row % 1000:03},{kinds[row * 7919 % len(kinds)]}" for row in range(rows)
        )


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        export, site = Path(folder, "export.csv"), Path(folder, "site")
        write_export(export, rows)
        start = time.perf_counter()
        with export.open(encoding="utf-8", newline="") as file:
            deque(csv.reader(file), 0)
        peer, start = time.perf_counter() - start, time.perf_counter()
        subprocess.run(["vehicle-gui", "registry", "import", export, "--site", site], check=True)
        seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        stored = sum(path.stat().st_size for path in site.glob("*.sqlite*"))
    print(
        f"{rows:,} rows: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of processor),"
        f" {seconds / peer:.1f} times the csv module's, {usage.ru_maxrss / 1000:.0f} MB of memory,"
        f" {stored / 1e6:.0f} MB stored"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
