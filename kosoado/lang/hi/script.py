"""What the readers need to know of Hindi: where a line goes on, and which labels are speakers."""

import re

from kosoado.core.text import fold
from kosoado.inputs.builder import Script
from kosoado.lang.hi.lists import HONORIFICS, LETTERS, LISTS

_FIELDS, _TITLES = LISTS.words("field_labels"), LISTS.words("titles") | HONORIFICS
_CONTINUES = re.compile(r"(?:[,(]|(?:^|\s)(?:ने|को|से|में|पर|का|की|के|और|कि|तो|लेकिन))$")
_SPEECH = re.compile(r"[।|?!.]|(?:है|हैं|हूँ|हूं|हो|था|थी|थे|[ँंे]ग[ाीे]|हाँ|हां|नहीं|जी)\s*l?$")
_TALK = re.compile(rf"[?!]|(?<![{LETTERS}])(?:मैं|मैंने|मुझे|मेर[ाीे]|हम|आप|आपक[ाीेो]|तुम|हाँ|हां|नमस्ते|जी)(?![{LETTERS}])")
_PROSE = re.compile(rf"[{LETTERS}] ?[।?!]|(?:[{LETTERS}]+,?\s+){{4}}[{LETTERS}]")
_CLAUSE = re.compile(r"\s(?:ने|को|से|में)(?:\s|$)|(?:कहा|बोला|बोली|बोले|पूछा|लिखा|है|हैं|था|थी|थे)$")


def bare_name(name: str) -> str:
    return " ".join(word for word in fold(name).split() if word not in HONORIFICS)


def _label_kind(label: str) -> str:
    bare = fold(label).rstrip("0123456789०१२३४५६७८९ ")
    if bare.lower() in _FIELDS or _CLAUSE.search(bare):  # उसने कहा: is narration
        return "field"
    return "person" if _TITLES.intersection(bare.split()) else "unknown"


SCRIPT = Script(_CONTINUES.search, _SPEECH.search, _TALK.search, label_kind=_label_kind, is_prose=_PROSE.search)
