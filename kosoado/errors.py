"""The errors that a user can cause and cure."""


class KosoadoError(Exception):
    """The message names the cause and the cure."""


class InputError(KosoadoError, ValueError):
    """A text, a corpus or an option cannot be used."""


class KnowledgeError(KosoadoError):
    """A knowledge-base folder, or a file in it, cannot be used."""
