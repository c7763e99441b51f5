"""Numbers as people write them: `1,200`, `1.200,50 €`, `$5M`, `51-200`."""

import polars as pl

_CURRENCY = r"(?i)\b(usd|eur|gbp|chf|cad|aud|jpy|inr|sek|nok|dkk|brl)\b|(us|r|a|c)?\p{Sc}"
_SPACING = r"[\s'’]"
_SCALES = {"k": 1e3, "thousand": 1e3, "%": 1e-2}
_SCALES |= dict.fromkeys(["m", "mm", "mn", "mio", "million"], 1e6)
_SCALES |= dict.fromkeys(["b", "bn", "mrd", "billion"], 1e9)
_SCALE = "|".join(_SCALES)
_AMOUNT = r"[+-]?\d*\.?\d+(?:e[+-]?\d+)?"
_QUANTITY = (
    rf"^(?:[<>~]=?|over|under)?(?<low>{_AMOUNT})(?<low_scale>{_SCALE})?"
    rf"(?:(?:[-–—]|to)(?<high>{_AMOUNT})(?<high_scale>{_SCALE})?)?\+?(?:employees)?$"
)


def _proof(mark: str, other: str) -> str:
    """Matches a number that makes sense only if `mark` is the decimal mark."""
    mark, other = f"[{mark}]", f"[{other}]"
    return (
        rf"^[+-]?(\d+{mark}(\d{{1,2}}|\d{{4,}})|(0|\d{{4,}}){mark}\d+"
        rf"|\d{{1,3}}({other}\d{{2,3}})*{other}\d{{3}}({mark}\d+|{other}\d{{3}}))({_SCALE}|e[+-]?\d+)?$"
    )


def _bare(cells: pl.Series) -> pl.Series:
    bare = (
        cells.str.normalize("NFKC")
        .str.replace_all(_CURRENCY, "")
        .str.replace_all(_SPACING, "")
        .str.to_lowercase()
    )
    return bare.str.replace("−", "-", literal=True).str.replace(r"^\((.*)\)$|^(.*\d)-$", "-$1$2")


def proven_decimal_mark(cells: pl.Series) -> str | None:
    """The mark that most of the telling cells use, if any cell tells.

    >>> proven_decimal_mark(pl.Series(["1.200", "3,5"])), proven_decimal_mark(pl.Series(["1.200"]))
    (',', None)
    """
    bare = _bare(cells.filter(cells.str.contains(r"\d[.,]\d")))
    points = bare.str.contains(_proof(".", ",")).sum()
    commas = bare.str.contains(_proof(",", ".")).sum()
    return None if points == commas else "." if points > commas else ","


def depends_on_mark(cells: pl.Series) -> pl.Series:
    return _bare(cells).str.contains(r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")


def parse_numbers(cells: pl.Series, decimal_mark: str = ".", *, ranges: bool = True) -> pl.Series:
    """A range gives its middle. Blank where a cell is no number.

    >>> parse_numbers(pl.Series(["1,200", "$5M", "51-200", "1-5M", "lots"])).to_list()
    [1200.0, 5000000.0, 125.5, 3000000.0, None]
    """
    grouping = "," if decimal_mark == "." else "."
    distinct = cells.drop_nulls().unique()
    # Digits come in threes, and in India in twos before the last three.
    bare = _bare(distinct)
    is_indian = bare.str.contains(rf"^-?\d\d?([{grouping}]\d\d)+[{grouping}]\d{{3}}\b")
    plain = bare.str.replace_all(grouping, "", literal=True).zip_with(
        is_indian, bare.str.replace_all(rf"[{grouping}](\d{{3}})", "$1")
    )
    plain = plain.str.replace_all(r"(\d),(\d{3})\b", "$1$2") if grouping == "," else plain
    parts = plain.str.replace_all(decimal_mark, ".", literal=True).str.extract_groups(_QUANTITY)

    def end(amount: str, scale: pl.Expr) -> pl.Expr:
        factor = scale.replace_strict(_SCALES, default=1.0)
        return pl.col(amount).cast(pl.Float64, strict=False) * factor

    high = end("high", pl.col("high_scale"))
    # In `1-5M` the scale is shared. In `500-1K` it is not.
    shared = end("low", pl.coalesce("low_scale", "high_scale"))
    low = pl.when(shared > high).then(end("low", pl.col("low_scale"))).otherwise(shared)
    value = pl.when(high.is_null()).then(low).when(pl.lit(ranges)).then((low + high) / 2)
    values = parts.struct.unnest().select(pl.when(value.is_finite()).then(value)).to_series()
    return cells.replace_strict(distinct, values, default=None, return_dtype=pl.Float64)
