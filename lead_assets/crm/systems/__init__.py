"""One mapping for each system. To add a CRM, write its module and list it here."""

from lead_assets.crm.systems import hubspot, marketo, native, pardot, salesforce

_CRMS = (salesforce, hubspot, pardot, marketo)

# The first of two layouts that fit equally well is chosen.
LAYOUTS = [*native.LAYOUTS, *(layout for crm in _CRMS for layout in crm.LAYOUTS)]
IMPORTS = [rules for crm in _CRMS for rules in crm.IMPORTS]
