"""Which of a file's first rows holds the headers, and where its data begins."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lead_assets.crm.cells.kinds import kind_of, usual_kind
from lead_assets.crm.headers import header_key

Row = Sequence[str | None]

# A title has fewer cells than this share of the fullest row's.
_TITLE_SHARE = 0.5


class Top(NamedTuple):
    headers: list[str]
    data_row: int
    """The index of the first row of data."""
    note: str | None = None


def find_header(rows: Sequence[Row], known: Collection[str]) -> Top:
    """The header differs in kind from the rows below it, and no row of data comes before it.

    Among such rows, the one with the most `known` header keys wins, and then the fullest.

    >>> find_header([["ref", "seen"], ["", "(date)"], ["s1", "2025-02-03"]], known=())[:2]
    (['ref', 'seen'], 2)
    """
    grid = _Grid(rows)
    fullest = max(map(len, grid.cells))
    first_data = next(
        (
            index
            for index, cells in enumerate(grid.cells)
            if len(cells) > _TITLE_SHARE * fullest and grid.is_data(index, known)
        ),
        len(rows),
    )

    def promise(index: int) -> tuple[int, int]:
        named = grid.named(index, known)
        # A lone known word may be a title or a value.
        return (named if named > 1 else 0), len(grid.cells[index])

    # A title may hold an address or a date, so known headers that stand out count below it too.
    below = (at for at in range(first_data, len(rows)) if promise(at)[0] and grid.stands_out(at))
    header = max([*range(first_data), *below], key=promise, default=None)
    if header is None or promise(header) < (0, _TITLE_SHARE * fullest):
        headers = [f"column {at + 1}" for at in range(max(map(len, rows)))]
        return Top(headers, first_data, "It has no header row, so its columns go by number.")
    headers = [cell or "" for cell in rows[header]]
    if header + 2 < len(rows) and grid.is_units(header + 1):
        return Top(headers, header + 2, "The row below the header holds units or labels.")
    return Top(headers, header + 1)


class _Grid:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.cells = [
            {at: cell.strip() for at, cell in enumerate(row) if cell and cell.strip()}
            for row in rows
        ]
        self._kinds = [{at: kind_of(cell) for at, cell in row.items()} for row in self.cells]

    def named(self, index: int, known: Collection[str]) -> int:
        return len({header_key(cell) for cell in self.cells[index].values()}.intersection(known))

    def is_data(self, index: int, known: Collection[str]) -> bool:
        row, kinds = self.cells[index], self._kinds[index].values()
        if "address" in kinds:
            return True
        alike, unlike = self._compare(index)
        if alike or unlike:
            # Headers may be years, above figures.
            return alike > unlike and not (unlike and self.named(index, known) > 1)
        # Files that were pasted together repeat the whole header.
        others = [other for other in self.cells[index + 1 :] if other != row]
        recurring = sum(any(other.get(at) == cell for other in others) for at, cell in row.items())
        return 2 * recurring > len(row)

    def is_units(self, index: int) -> bool:
        alike, unlike = self._compare(index)
        texts = self.cells[index].values()
        # One odd cell may be a mistake in a row of data, which is then set aside as such.
        is_plain = len(texts) == 1 or all(re.match(r"[(\[]", text) for text in texts)
        kinds = set(self._kinds[index].values())
        is_wordless = kinds == {None}
        return is_wordless or (
            not (alike or kinds & {"time", "address"}) and unlike > (0 if is_plain else 1)
        )

    def stands_out(self, index: int) -> bool:
        alike, unlike = self._compare(index)
        return unlike > alike

    def _compare(self, index: int) -> tuple[int, int]:
        """Of a row's cells above columns that are not plain text: how many are like them, and
        how many are not."""
        verdicts: Counter[bool] = Counter()
        for at, kind in self._kinds[index].items():
            below = usual_kind(row.get(at) for row in self._kinds[index + 1 :])
            if kind and below not in (None, "text"):
                verdicts[kind == below or (kind, below) == ("number", "code")] += 1
        return verdicts[True], verdicts[False]
