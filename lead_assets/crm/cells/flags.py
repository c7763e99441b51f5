"""Yes and no, as CRMs and spreadsheets spell them."""

import polars as pl

_YES = "true t yes y 1 1.0 1,0 on x ✓ wahr ja vrai oui verdadero sí si sim vero waar won converted"
_NO = "false f no n 0 0.0 0,0 off falsch nein faux non falso não nee onwaar lost"
_MEANINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def parse_flags(cells: pl.Series) -> pl.Series:
    """Blank where a cell is neither.

    >>> parse_flags(pl.Series(["TRUE", "no", "1", "perhaps"])).to_list()
    [True, False, True, None]
    """
    spellings = cells.drop_nulls().unique()
    meanings = spellings.str.to_lowercase().replace_strict(_MEANINGS, default=None)
    return cells.replace_strict(spellings, meanings, default=None, return_dtype=pl.Boolean)
