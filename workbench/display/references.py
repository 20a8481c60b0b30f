"""The numbered citations of a report."""


class References:
    """Numbers citations in the order that they are first made."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def cite(self, citation: str) -> str:
        """Return the citation's number in brackets, after a space. An empty citation gives nothing."""
        if not citation:
            return ""
        number = self.numbers.setdefault(citation, len(self.numbers) + 1)
        return f" [{number}]"
