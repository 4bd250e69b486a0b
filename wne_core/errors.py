"""The one error type and the one warning type."""


class WneError(Exception):
    """A fault that the user can mend. The message is one line: the file, the cause and the remedy."""


class WneWarning(UserWarning):
    """Something that the user should know of a job that went through."""


def missing_extra(feature: str, extra: str) -> WneError:
    """The error for a feature whose optional packages are not installed."""
    return WneError(f"{feature} needs the optional extra '{extra}'; run pip install '.[{extra}]' in the wne checkout")
