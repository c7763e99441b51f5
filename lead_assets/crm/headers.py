"""How headers are compared."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=2**14)
def header_key(header: str) -> str:
    """A header without its letter case, spacing and punctuation.

    >>> {header_key(h) for h in ["CreatedDate", "created_date", " Created Date "]}
    {'createddate'}
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header
