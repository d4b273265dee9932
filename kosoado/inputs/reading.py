"""A text in any markup to its prose."""

from typing import Literal

from kosoado.core.prose import Prose
from kosoado.inputs import html, plain, transcripts
from kosoado.inputs.builder import Script

Markup = Literal["text", "markdown", "html", "subtitles"]


def prose_of(text: str | Prose, markup: Markup, script: Script) -> Prose:
    """Whatever its format, prose can still hold ruby, pasted markup and speakers' labels."""
    if isinstance(text, Prose):
        prose = text
    elif markup == "markdown":
        from kosoado.inputs import markdown

        prose = markdown.read(text, script)
    elif markup == "subtitles":
        from kosoado.inputs import subtitles

        prose = subtitles.read(text, script)
    else:
        prose = html.read(text, script) if markup == "html" else plain.without_matter(Prose(text))
    return transcripts.with_turns(plain.without_markup(prose, script), script)
