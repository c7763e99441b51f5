"""Comparing the names of columns and activity types, however they were typed."""

import re


def words_of(name: str) -> str:
    """
    >>> words_of("LastModifiedDate"), words_of("Lead_Status__c")
    ('last modified date', 'lead status c')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def key_of(name: str) -> str:
    """Equal for names that differ only in letter case and punctuation."""
    return words_of(name).replace(" ", "") or name
