"""One mapping for each system. To add a CRM, write its module and list it here."""

from lead_assets.crm.systems import (
    dynamics,
    hubspot,
    marketo,
    native,
    pardot,
    pipedrive,
    salesforce,
    zoho,
)

_WRITTEN_BACK = (salesforce, hubspot, pardot, marketo)
_CRMS = (*_WRITTEN_BACK, dynamics, zoho, pipedrive)

# The first of two layouts that fit equally well is chosen.
LAYOUTS = [*native.LAYOUTS, *(layout for crm in _CRMS for layout in crm.LAYOUTS)]
IMPORTS = [rules for crm in _WRITTEN_BACK for rules in crm.IMPORTS]

# Two of these in one drop give the same ids to different people.
NUMBERING_FROM_ONE = frozenset(crm.SYSTEM for crm in (hubspot, pardot, marketo, pipedrive))


def titles_of(role: str) -> list[str]:
    """The `crm_object` of every record that is a `lead`, or a `contact` that a lead can become."""
    return [layout.title for layout in LAYOUTS if layout.role == role]
