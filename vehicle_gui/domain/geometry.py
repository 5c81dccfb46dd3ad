"""Boxes and corners, in pixels of the upright frame."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

Point = tuple[float, float]
# Top left, top right, bottom right, bottom left, as the text reads.
Corners = tuple[Point, Point, Point, Point]


def corners_of(points: Iterable[Sequence[float]]) -> Corners:
    a, b, c, d = ((float(x), float(y)) for x, y in points)
    return a, b, c, d


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> Self:
        return cls(float(left), float(top), max(0.0, float(right - left)), max(0.0, float(bottom - top)))

    @classmethod
    def around(cls, corners: Iterable[Sequence[float]]) -> Self:
        xs, ys = zip(*corners, strict=True)
        return cls.between(min(xs), min(ys), max(xs), max(ys))

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> float:
        return self.w * self.h

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom

    def within(self, other: "Box") -> "Box":
        """The part of this box that lies in `other`."""
        return Box.between(
            max(self.x, other.x),
            max(self.y, other.y),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def iou(self, other: "Box") -> float:
        shared = self.within(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def rounded(self) -> list[int]:
        return [round(value) for value in self]
