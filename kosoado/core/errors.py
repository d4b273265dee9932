"""The errors that a user can cause and cure."""


class KosoadoError(Exception):
    """The message names the cause and the cure."""


class InputError(KosoadoError, ValueError):
    """A text, a corpus or an option cannot be used."""


class KnowledgeError(KosoadoError):
    """A knowledge-base folder, or a file in it, cannot be used."""


def check_probability(threshold: object) -> None:
    if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise InputError(f"threshold={threshold} is not a probability: give a number from 0 to 1")


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name}={value!r} is not known: choose from {', '.join(map(repr, choices))}")
