"""Failures that a user can do something about."""


class CuratorError(Exception):
    """An expected failure, shown as one line: what went wrong, then what to do next."""

    exit_code = 2

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause.rstrip('.')}. {remedy}".rstrip())
        self.cause = cause
        self.remedy = remedy


class NotARepositoryError(CuratorError):
    """The folder is not inside a git work tree that can be used."""


class OutsideRepositoryError(NotARepositoryError):
    """The folder is inside no git work tree at all."""


class GitError(CuratorError):
    """git is missing, or a call to it failed."""


class SettingsError(CuratorError):
    """A settings file cannot be used."""


class StoreError(CuratorError):
    """memcurate's own database cannot be opened or written."""


class SourceError(CuratorError):
    """One memory file, store or transcript cannot be read. The others still can."""


class UnknownMemoryError(CuratorError):
    """An id names no memory, or several."""


class RefusedError(CuratorError):
    """A verdict or a write was not carried out, and nothing was changed."""

    exit_code = 1
