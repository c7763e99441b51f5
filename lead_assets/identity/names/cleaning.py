"""From a company name as typed to the words that identify it."""

import re

import polars as pl

from lead_assets.identity.domains import is_free_mail
from lead_assets.identity.names import vocabulary
from lead_assets.identity.text import to_ascii

# Anything longer is a pasted address or message, and its start is all that can name a company.
_MAX_CHARACTERS = 300

# Stands between the parts of a name, such as a unit, the organisation and its town.
_BREAK = ","
# Stands where a legal form stood.
_FORM = "!"


def _any_of(phrases: list[str]) -> str:
    return f"(?:{'|'.join(sorted(phrases, key=len, reverse=True))})"


def _any_form(forms: list[str]) -> str:
    """Matches short forms with their letters apart too, as in `N. V.`."""
    return _any_of([" ?".join(form) if len(form) <= 4 else form for form in forms])


_CLOSING = _any_form(vocabulary.CLOSING_FORMS)
_LEGAL = _any_form(vocabulary.LEGAL_FORMS)


def clean_names(names: pl.Series) -> pl.DataFrame:
    """Each name's `core`, which names the organisation, its `branch`, and the `rest`.

    The branch is the part after a core that has no legal form: it may be a mere address, or all
    that tells two organisations apart. Junk has a blank core.

    >>> clean_names(pl.Series(["The Müller Grp. GmbH & Co. KG, Köln", "Company Ltd", "n/a"])).rows()
    [('muller group', '', 'koln'), ('company ltd', '', ''), (None, '', '')]
    >>> clean_names(pl.Series(["Dept. of Law, Univ. of California, Davis, USA"])).rows()
    [('university california', 'davis', 'dept law usa')]
    """
    texts = pl.DataFrame({"text": _to_text(names)}).with_row_index("row")
    part, claim, row = pl.col("part"), pl.col("claim"), pl.col("row")
    parts = (
        texts.lazy()
        .select(row, part=_mark_parts(pl.col("text")).str.split(_BREAK))
        .explode("part")
        .select(row, part=_identifying_words(part), has_form=part.str.ends_with(_FORM))
        .filter(part != "")
        .with_columns(claim=_claim_to_be_core(part))
        .collect(engine="streaming")
        .with_columns(is_core=pl.int_range(pl.len()).over(row) == claim.arg_max().over(row))
    )
    follows_open_core = (pl.col("is_core") & ~pl.col("has_form")).shift() & (row == row.shift())
    others = (
        parts.with_columns(is_branch=follows_open_core.fill_null(False) & (claim > 0))
        .filter(~pl.col("is_core"))
        .group_by(row)
        .agg(branch=part.filter("is_branch"), rest=part.filter(~pl.col("is_branch")))
        .with_columns(pl.col("branch", "rest").list.join(" "))
    )
    # A name that is nothing but a legal form keeps it.
    as_typed = pl.col("text").str.replace_all("[^a-z0-9]+", " ").str.strip_chars()
    return (
        texts.join(parts.filter("is_core"), on="row", how="left", maintain_order="left")
        .join(others, on="row", how="left", maintain_order="left")
        .with_columns(core=part.fill_null(as_typed), junk=_is_junk(texts["text"]))
        .select(pl.when(~pl.col("junk")).then("core"), pl.col("branch", "rest").fill_null(""))
    )


def name_key() -> pl.Expr:
    """Equal for cleaned names that differ only in spacing."""
    return pl.concat_str("core", "branch", "rest", separator="!").str.replace_all(
        " ", "", literal=True
    )


def name_keys(names: pl.Series) -> pl.Series:
    """The `name_key` of each name as typed."""
    return clean_names(names).select(name_key()).to_series()


def without_legal_form(name: str) -> str:
    """The name as typed, for a search that knows nothing of legal forms.

    >>> without_legal_form("Bank of Ruritania, Inc.")
    'Bank of Ruritania'
    """
    bare = re.sub(rf"(?i)([ ,&]+({_LEGAL}|{_CLOSING})\.?)+$", "", name[:_MAX_CHARACTERS])
    return re.sub(_any_of(vocabulary.UNSPACED_FORMS), "", bare).strip() or name


def _to_text(names: pl.Series) -> pl.Series:
    spaced = (
        names.str.slice(0, _MAX_CHARACTERS)
        .str.replace_all(_any_of(vocabulary.UNSPACED_FORMS), " ")
        .str.replace_all("[®™©]", "")
    )
    return _undo_spelled_umlauts(to_ascii(spaced).str.strip_chars(), names)


def _undo_spelled_umlauts(text: pl.Series, names: pl.Series) -> pl.Series:
    """`Mueller` becomes `muller` in a list where someone typed `Müller`."""
    marked = names.filter(names.str.contains("[äöüÄÖÜ]")).str.to_lowercase()
    words = (
        marked.str.extract_all(r"\w+[äöü]\w+|[äöü]\w{3,}").explode().drop_nulls().unique().sort()
    )
    spelled = words.str.replace_many(["ä", "ö", "ü"], ["ae", "oe", "ue"])
    plain = dict(zip(to_ascii(spelled), to_ascii(words), strict=True))
    return text.str.replace_many(plain) if plain else text


def _is_junk(text: pl.Series) -> pl.Series:
    compact = text.str.replace_all("[^a-z0-9]+", "")
    return (
        compact.is_in([phrase.replace(" ", "") for phrase in vocabulary.JUNK])
        | compact.str.contains(r"^(.?|x+|z+|a{4,}|0+|123\d*|\d{7,}|(test|asdf)+\d*)$")
        | is_free_mail(text.str.replace("^.*@", ""))
    )


def _mark_parts(text: pl.Expr) -> pl.Expr:
    """Plain words, with a break at each comma, bracket, alias and legal form."""
    return (
        text.str.replace_all(r"['`]|&[a-z]+;|e-?mail:.*|https?://|www\.", "")
        .str.replace_all(r"[;:()\[\]|]| [cot]/[oa] ", _BREAK)
        .str.replace_all(f"[^a-z0-9{_BREAK}]+", " ")
        .str.strip_chars(f" {_BREAK}")
        # One word before a comma begins a list of partners, or is a surname.
        .str.replace(f"^([a-z]+){_BREAK}", "$1 ")
        .str.replace_all(" {2,}", " ")
        .str.replace(f"^{_any_form(vocabulary.OPENING_FORMS)} ", "")
        .str.replace_all(rf"[ {_BREAK}]{_LEGAL}(?: {_LEGAL})*(?-u:\b)", _FORM + _BREAK)
        .str.replace_all(rf"[ {_BREAK}]{_any_of(vocabulary.ALIAS_MARKERS)}(?-u:\b)", _BREAK)
    )


def _identifying_words(part: pl.Expr) -> pl.Expr:
    # Each word gets a space of its own on both sides, so that replacements don't overlap.
    swaps = {f" {word} ": "" for word in vocabulary.CONNECTIVES} | {
        f" {short} ": f" {full} " for short, full in vocabulary.ABBREVIATIONS.items()
    }
    bare = (" " + part.str.strip_chars(f" {_FORM}")).str.replace(
        f"(?: (?:and |und )?{_CLOSING})+$", ""
    )
    return (
        (bare.str.replace_all(" ", "  ", literal=True) + " ")
        .str.replace_many(swaps)
        # Initials become one word.
        .str.replace_all(" ([a-z]) ", "<$1>")
        .str.replace_many(["><", "<", ">"], ["", " ", " "], leftmost=True)
        .str.replace_all(" +", " ")
        .str.strip_chars()
    )


def _claim_to_be_core(part: pl.Expr) -> pl.Expr:
    """The first part with the highest claim is the core."""
    return (
        pl.when(
            part.str.contains(
                rf"^{_any_of(vocabulary.UNITS)} | (?:department|dept)$|^\d+(?: \w+)?$"
            )
        )
        .then(0)
        .when(part.str.contains(rf"(?-u:\b){_any_of(vocabulary.INSTITUTIONS)}(?-u:\b)"))
        .then(2)
        .otherwise(1)
    )
