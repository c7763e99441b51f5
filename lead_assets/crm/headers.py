"""How headers are compared."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii


@lru_cache(maxsize=2**14)
def header_key(header: str) -> str:
    """A header without its letter case, spacing and punctuation.

    >>> {header_key(h) for h in ["CreatedDate", "created_date", " Created Date "]}
    {'createddate'}
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header


@lru_cache(maxsize=2**14)
def words_of(name: str) -> str:
    """The words in the name of a column, a file or an activity type, however it was typed.

    >>> words_of("LastModifiedDate"), words_of("Lead_Status__c")
    ('last modified date', 'lead status c')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=2**14)
def plain_words(name: str) -> str:
    """The words without accents, which is the form that our patterns are written for.

    >>> plain_words("Date de création")
    'date de creation'
    """
    return words_of(anyascii(name))


def has_word(name: str, pattern: str) -> bool:
    """Whether one of its plain words begins with the pattern.

    >>> has_word("LeadStatus", "stat"), has_word("Estate", "stat")
    (True, False)
    """
    return bool(re.search(rf"\b({pattern})", plain_words(name)))
