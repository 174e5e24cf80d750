"""What a report holds."""

from dataclasses import dataclass, field

from proofcheck.checking.evidence import evidence_files
from proofcheck.checking.results import Result
from proofcheck.errors import ProofcheckError
from proofcheck.jobs.folder import Document
from proofcheck.prover.atlas import Atlas
from proofcheck.surrogates.results import Consistency

from .saved import Reopened


@dataclass
class Report:
    saved: list[Reopened]
    results: list[Result] = field(default_factory=list)
    errors: list[ProofcheckError] = field(default_factory=list)
    atlas: Atlas | None = None
    surrogates: list[Consistency] = field(default_factory=list)

    def evidence(self) -> dict[str, str]:
        """Return the text of each file of evidence, by its name."""
        files = self.atlas.certificates() if self.atlas else {}
        for cell in self.surrogates:
            files |= cell.certificates()
        for saved in self.saved:
            files |= saved.certificates
        for result in self.results:
            files |= evidence_files(result)
        return files

    def to_json(self) -> Document:
        return {
            "command": "check",
            "results": [result.to_json() for result in self.results],
            "saved": [saved.document for saved in self.saved if saved.document],
            "atlas": self.atlas.to_json() if self.atlas else [],
            "surrogates": [cell.to_json() for cell in self.surrogates],
            "errors": list(map(str, self.errors)),
        }
