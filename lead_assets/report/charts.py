"""Charts as SVG, drawn by leather. It escapes their text, and needs no script, font or file."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import leather
from leather import theme

from lead_assets.report import wording

# As in report.css.
ACCENT, WARM, GREY, WASH = "#1f6f8b", "#c8623a", "#98a2ad", "#dcebf0"

vars(theme).update(
    background_color="#fff",
    margin=0.0,
    tick_color="#edf0f3",
    zero_color="#c3cad1",
    label_color="#5b6672",
    axis_title_color="#5b6672",
    legend_color="#5b6672",
    axis_title_gap=20,
    legend_gap=4,
    legend_bubble_offset=3,
    **{
        f"{text}_font_{setting}": value
        for text in ("tick", "axis_title", "legend")
        for setting, value in {"size": 12, "char_height": 12, "char_width": 7}.items()
    },
)

Points = Iterable[Sequence[Any]]


@dataclass(frozen=True)
class Axis:
    title: str | None
    low: float
    high: float
    label: Callable[[float], str] = wording.exact
    ticks: list[float] | None = None


def as_percent(share: float) -> str:
    return f"{wording.exact(share * 100)}%"


class Chart:
    """Layers, drawn in the order in which they are added. Those with a name get a legend."""

    def __init__(self, x: Axis, y: Axis) -> None:
        self._chart = leather.Chart()
        self._chart.set_x_scale(_scale(x))
        self._chart.set_y_scale(_scale(y))
        self._chart.set_x_axis(_axis(x))
        self._chart.set_y_axis(_axis(y))

    def line(
        self, points: Points, name: str | None = None, colour: str = ACCENT, dashed: bool = False
    ) -> None:
        self._add(points, name, leather.Line(colour, 2, "4 4" if dashed else None))

    def band(self, lower: Points, upper: Points) -> None:
        self._add([*lower, *reversed([*upper])], None, _Area(WASH))

    def dots(self, points: Points, name: str | None = None, radius: float = 4) -> None:
        """A point is `x, y` or `x, y, colour`."""
        colour = ACCENT if name else lambda dot: dot.row[2] if len(dot.row) > 2 else ACCENT
        self._add(points, name, leather.Dots(colour, radius))

    def svg(self, description: str, width: int = 480, height: int = 290) -> str:
        # The view is a little larger, for the labels that overhang the plot.
        root = ElementTree.Element(
            "svg",
            {"aria-label": description, "font-family": "system-ui, sans-serif"},
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"-4 -16 {width + 32} {height + 20}",
            width=str(width),
            role="img",
        )
        drawing = self._chart.to_svg_group(width, height)
        # leather repeats a typeface on each label, and gives each coordinate 28 digits.
        for element in drawing.iter():
            element.attrib = {
                key: re.sub(r"(\.\d)\d+", r"\1", value)
                for key, value in element.items()
                if value and key != "font-family"
            }
        root.append(drawing)
        return ElementTree.tostring(root, encoding="unicode")

    def _add(self, points: Points, name: str | None, shape: Any) -> None:
        if name is None:
            shape.legend_to_svg = lambda series, palette: []
        self._chart.add_series(leather.Series(list(points), name=name), shape)


class _Area(leather.Line):
    """A closed line, filled."""

    def to_svg(self, *layout: Any) -> ElementTree.Element:
        group = super().to_svg(*layout)
        for path in group:
            path.attrib |= {"fill": path.get("stroke"), "stroke": "none"}
        return group


def _scale(axis: Axis) -> Any:
    spare = 0 if axis.high > axis.low else max(abs(axis.low), 1)
    return leather.Linear(axis.low - spare, axis.high + spare)


def _axis(axis: Axis) -> Any:
    return leather.Axis(axis.ticks, lambda value, *_: axis.label(float(value)), axis.title)
