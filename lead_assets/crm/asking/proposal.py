"""Doubts about a drop, and the org.yaml lines that would settle them."""

import re
from dataclasses import dataclass, field
from typing import Any

from lead_assets.crm.recognition.reading import Findings, Reading
from lead_assets.settings import Settings, guessed_lines
from lead_assets.settings.reading import Meaning, wildcard_regex


@dataclass
class Proposal:
    file_names: list[str]
    """Every table in the drop, so that no pattern takes in one that it should not."""
    questions: list[str] = field(default_factory=list)
    """While there is one, nothing is published."""
    warnings: list[str] = field(default_factory=list)
    guesses: dict[str, Any] = field(default_factory=dict)

    def guess_file(self, reading: Reading, table: str, findings: Findings | None = None) -> None:
        entry = self.guesses.setdefault("files", {}).setdefault(self._pattern(reading.name), {})
        entry["table"] = table
        if findings:
            entry["columns"] = entry.get("columns", {}) | _headers(findings)

    def guess_columns(self, reading: Reading, findings: Findings) -> None:
        """For a file that is read already. One that its headers identify may have any name."""
        if reading.is_by_headers:
            named = {f"{reading.table}.{name}": h for name, h in _headers(findings).items()}
            self.guesses.setdefault("columns", {}).update(named)
        else:
            self.guess_file(reading, reading.table or "", findings)

    def guess_values(self, header: str, meanings: dict[str, Meaning]) -> None:
        """An earlier guess at a value stands."""
        values = self.guesses.setdefault("values", {})
        values[header] = meanings | values.get(header, {})

    def mentions(self, header: str) -> bool:
        return repr(header) in str(self.guesses)

    def applied_to(self, settings: Settings) -> Settings:
        files = Settings.model_validate({"files": self.guesses.get("files")}).files
        return settings.model_copy(update={"files": settings.files | files})

    @property
    def lines(self) -> str:
        return guessed_lines(self.guesses) if self.guesses else ""

    def refusal(self) -> str | None:
        return "\n".join([*self.questions, self.lines]).strip() if self.questions else None

    def _pattern(self, name: str) -> str:
        """A date or a serial number in a name will differ in the next export."""
        pattern = re.sub(r"\d[\d_ .-]{2,}\d", "*", name)
        alike = re.compile(wildcard_regex(pattern))
        others = (other for other in self.file_names if alike.fullmatch(other))
        is_safe = re.search(r"[^\W\d]", pattern.partition(".")[0]) and all(
            re.sub(r"\d", "", other) == re.sub(r"\d", "", name) for other in others
        )
        return pattern if is_safe and not pattern.startswith(("report", "export")) else name


def _headers(findings: Findings) -> dict[str, str | list[str]]:
    headers = {name: [column.header for column in each.columns] for name, each in findings.items()}
    return {name: each[0] if len(each) == 1 else each for name, each in headers.items()}
