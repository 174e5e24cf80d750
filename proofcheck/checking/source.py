"""Where a claim was published."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Source:
    """A publication. Its claims have the ids `key/name`, or just `name` if `bare_ids` is set."""

    key: str
    title: str
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    url: str = ""
    version: str = ""  # the one that was read
    later: str = ""  # what is known of later versions, if any was looked for
    bare_ids: bool = False
    file: str = ""  # a user's claims file, as it was named

    def id_of(self, name: str) -> str:
        return name if self.bare_ids else f"{self.key}/{name}"

    @property
    def short(self) -> str:
        """The first author's family name and the year, or else the title."""
        if not self.authors:
            return self.title
        others = " et al." if len(self.authors) > 1 else ""
        return f"{self.authors[0].split()[-1]}{others} {self.year or ''}".strip()

    @property
    def provenance(self) -> str:
        """A sentence that names the version that was read, and says what is known of later ones."""
        if not self.version:
            return ""
        later = self.later or ("" if self.file else "No erratum was looked for.")
        return f"Version read: {self.version}. {later}".strip()

    def __str__(self) -> str:
        """Return the full citation."""
        authors = " and ".join(filter(None, [", ".join(self.authors[:-1]), *self.authors[-1:]]))
        return ", ".join(map(str, filter(None, [authors, self.title, self.venue, self.year])))


UNPUBLISHED = Source(key="unpublished", title="Unpublished")
