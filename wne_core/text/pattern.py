"""``count --pattern``: a regular expression that picks the text out of each line, or drops what is not text."""

from typing import NamedTuple

import polars as pl

from wne_core.errors import WneError

# Put around each pick. Control characters are white space, so nothing is lost by blanking any that a line has.
_OPEN = "\x01"
_CLOSE = "\x02"


class LinePattern(NamedTuple):
    """With groups, what they match in each match is a line, and all else goes. With none, the matches go."""

    regex: str
    groups: int

    @classmethod
    def compiled(cls, regex: str) -> "LinePattern":
        try:
            pl.Series([""]).str.contains(regex)
        except pl.exceptions.PolarsError as error:
            causes = [line for line in str(error).splitlines() if line.startswith("error: ")]
            cause = causes[0].removeprefix("error: ") if causes else "it is too large"
            raise WneError(
                f"--pattern {regex[:60]} is no regular expression that wne can run ({cause}); mend it"
            ) from None
        # One group is added, as polars gives a placeholder for a pattern that has none.
        fields = pl.Series([""]).str.extract_groups(f"()|{regex}").struct.fields
        return cls(regex, len(fields) - 1)

    def apply(self, lines: pl.Series) -> tuple[pl.Series, int]:
        """The lines that result, and the number of ``lines`` in which the pattern matched."""
        matched = int(lines.str.contains(self.regex).sum())
        if not self.groups:
            return lines.str.replace_all(self.regex, ""), matched  # no break is left, as ruby stands inside words
        picked = " ".join(f"${{{group}}}" for group in range(1, self.groups + 1))
        unmarked = lines.str.replace_all(f"[{_OPEN}{_CLOSE}]", " ")
        marked = unmarked.str.replace_all(self.regex, f"{_OPEN}{picked}{_CLOSE}")
        return marked.str.extract_all(f"{_OPEN}[^{_CLOSE}]*").explode().drop_nulls(), matched
