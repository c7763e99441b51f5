"""The words in the name of a column or an activity type, however it was typed."""

import re


def words_of(name: str) -> str:
    """
    >>> words_of("LastModifiedDate"), words_of("Lead_Status__c")
    ('last modified date', 'lead status c')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
