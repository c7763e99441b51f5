"""One mapping for each system. To add a CRM, write its module and list it here."""

from lead_assets.crm.systems import native

LAYOUTS = [*native.LAYOUTS]
