"""The columns that describe a person or a company."""

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import FEW_ROWS
from lead_assets.crm.recognition.fields.finder import BY_HEADER, Finder
from lead_assets.crm.recognition.links import is_about


def find_account_name(finder: Finder) -> None:
    texts = [c for c in finder.free() if c.kind == "text" and c.is_nearly_unique]
    named = [c for c in texts if c.says("nam|nom") or is_about(c, "accounts")]
    legal = [c for c in texts if c.values.str.contains(hints.LEGAL_FORM).sum() >= FEW_ROWS]
    key = [each for each in finder.held.get("account_id", ()) if each.kind == "text"]
    finder.take("name", (key or named or legal)[:1], "it names each company")


def find_descriptions(finder: Finder) -> None:
    """Headers in other words and languages, for what describes a person or a company."""
    for name in hints.DESCRIBED:
        kinds = ("number", "code") if name in ("employees", "revenue") else ("text", "website")
        fitting = [c for c in finder.free() if hints.describes(c.header, name) and c.kind in kinds]
        finder.take(name, fitting[:1], BY_HEADER)
    sites = [c for c in finder.free() if c.kind == "website" and c.is_nearly_unique]
    finder.take("website", sites[:1] if finder.table == "accounts" else [], "it holds websites")
    named = [c for c in finder.free() if c.values.str.contains(hints.LEGAL_FORM).sum() >= FEW_ROWS]
    finder.take("company", [c for c in named if c.kind == "text"][:1], "it names companies")
