"""What a registry says about a plate, and what an import did."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Kind(NamedTuple):
    """A kind of vehicle. What the registry does not say is empty."""

    make: str
    model: str
    colour: str


@dataclass(frozen=True)
class RegistryEntry:
    make: str
    model: str
    colour: str  # as the registry words it
    imported: datetime
    # The taught names that fit this row, and those that contradict it. Others say nothing about it.
    fitting: frozenset[str] = frozenset()
    contradicting: frozenset[str] = frozenset()
    vehicles: int = 0  # that have taught what this make and model looks like

    @property
    def make_model(self) -> str:
        return f"{self.make} {self.model}".strip()

    @property
    def description(self) -> str:
        return ", ".join(filter(None, [self.make_model, self.colour]))


@dataclass(frozen=True)
class RegistryImport:
    id: int
    time: datetime
    file: str
    plates: int
    unused: int  # rows
    makes: dict[str, int]  # plates of each make, commonest first
