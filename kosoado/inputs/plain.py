"""Plain text as it is found: ruby, an archive's notes, mail, and the stray markup of pasted text."""

import re
from collections.abc import Iterator

from kosoado.core.prose import NOUN, Offsets, Prose
from kosoado.inputs import html
from kosoado.inputs.builder import LINE, Builder, Script

_AOZORA = re.compile(r"［＃|^底本：|【テキスト中に現れる記号について】|｜[^《》｜\n]{1,30}《", re.MULTILINE)
_AOZORA_MATTER = re.compile(
    r"^-{20,}\s+【テキスト中に現れる記号について】(?s:.{0,3000}?)^-{20,}"
    r"|^底本：(?:(?s:.{0,4000}?)ボランティアの皆さんです。|.*(?:\n[^\r\n].*)*)",
    re.MULTILINE,
)
_KANJI = "一-鿿㐀-䶿\uf900-\ufaff々〆ヵヶ〇※"
_READING = r"[ぁ-ゖゝゞー\u3099\u309a]{1,24}"
# Outside Aozora Bunko's files, 《》 also encloses the titles of works.
_TITLED = "".join(f"(?<!{word})" for word in "作品 名作 表作 新作 名画 絵画 彩画 楽曲 歌劇 映画".split())
_MARKED = r"[｜|](?P<marked>[^《》｜|\n]{1,60})《[^《》\n]{1,60}》"
_RUBY = {
    True: rf"{_MARKED}|(?<=[^\s。、「（])(?P<reading>《[ぁ-ゖゝゞァ-ヾ／＼″〔〕\u3099\u309a 　]{{1,40}}》)",
    False: rf"{_MARKED}|(?<=[{_KANJI}]){_TITLED}(?P<reading>《{_READING}》)",
}
_BASE = re.compile(rf"(?:[{_KANJI}]+|[ァ-ー]+|[A-Za-zＡ-ｚ]+)\Z")
_TAGS = "|".join(html.BLOCKS | html.INLINE | {"head", "meta", "link", "label", "input"})
_STRAY = (
    rf"(?P<kept>{NOUN})|［＃(?:[^［］\n]|［[^［］\n]*］){{1,300}}］|\x1b\[[0-9;]*m|<!--(?s:.{{0,2000}}?)-->"
    rf"|<(?P<end>/?)(?P<tag>(?i:{_TAGS}))(?:\s[^<>]{{0,1000}})?/?>"
    r"|(?P<fenced>^ {0,3}```.*\n(?s:.{0,20000}?)^ {0,3}```)"
    r"|(?P<ticks>``?)(?P<code>[^`\n]{1,200})(?P=ticks)|`+|(?P<stars>\*\*+)"
    r"|(?P<entity>&(?:amp|lt|gt|quot|nbsp|#\d{2,6});)|!?\[(?P<link>[^\[\]\n]{1,200})\]\((?:https?:|[./#])[^()\s]{0,2000}\)"
)
_MARKUP = {is_aozora: re.compile(f"{_STRAY}|{ruby}", re.MULTILINE) for is_aozora, ruby in _RUBY.items()}
_HAS_MARKUP = re.compile(r"[《［<`*&\x1b]|\]\(")

_HEADER_LINES = re.compile(
    r"(?:^[> ]*(?:[A-Za-z][\w-]{1,40}|差出人|送信者|宛先|件名|送信日時|日時|प्रेषक|प्रति|विषय) ?[:：].*\n"
    r"(?:[ \t]+\S.*\n)*){2,}",
    re.MULTILINE,
)
_SENDER = re.compile(r"^[> ]*(?:From|To|差出人|送信者|宛先|प्रेषक) ?[:：]", re.MULTILINE | re.IGNORECASE)
_SUBJECT = re.compile(r"^[> ]*(?:Subject|件名|विषय) ?[:：]\s*(?:(?:Re|Fwd?): *)*(.*)", re.MULTILINE | re.IGNORECASE)
_ATTRIBUTION = re.compile(
    r"^[> ]*(?:.{0,200}(?:wrote|書きました|のメール|ने लिखा|@[\w.-]+>)[:：]"
    r"|-+ ?(?:Original|Forwarded) [Mm]essage ?-+)[ \r]*$",
    re.MULTILINE,
)
_SIGNATURE = re.compile(
    r"^(?:-- ?|[-=_＝━─―*＊]{8,})\r?\n(?:(?!>|From:)[^。।\n]{0,100}(?:\n|\Z)){1,14}(?=>|From:|\s*\Z)", re.MULTILINE
)
_QUOTE = re.compile(r"(?:[>＞][ \t]?)+")


def without_markup(under: Prose, script: Script) -> Prose:
    text = under.text
    if not _HAS_MARKUP.search(text):
        return under
    builder, done, is_bold = Builder(under), 0, False
    elements = html.Elements(builder, script)
    for match in _MARKUP[bool(_AOZORA.search(text))].finditer(text):
        start = match.start()
        if match["kept"]:
            continue
        base = _BASE.search(text, max(done, start - 20), start) if match["reading"] else None
        elements.keep(done, base.start() if base else start)
        if base or match["marked"]:
            builder.locked(*((base.start(), *base.span()) if base else (start, *match.span("marked"))))
        elif match["tag"]:
            elements.tag(match["tag"].lower(), bool(match["end"]), start) if match["tag"].lower() != "pre" else None
        elif match["fenced"]:
            builder.listing(*match.span(), match[0])
        elif match["code"]:
            builder.noun(start, *match.span("code"))
        elif match["link"] and not match[0].startswith("!"):
            builder.locked(start, *match.span("link"))
        elif match["entity"]:
            elements.text(*match.span())
        elif match["stars"]:
            builder.opens(start) if (is_bold := not is_bold) else builder.closes()
        done = match.end()
    elements.keep(done, len(text))
    elements.end_block()
    return builder.prose() if done else under


def _mail_matter(text: str) -> Iterator[Offsets]:
    for header in (header for header in _HEADER_LINES.finditer(text) if _SENDER.search(header[0])):
        subject = _SUBJECT.search(text, *header.span())
        yield from [(header.start(), subject.start(1)), (subject.end(1), header.end())] if subject else [header.span()]
    yield from (match.span() for match in _ATTRIBUTION.finditer(text))


def without_matter(under: Prose) -> Prose:
    """Leaves out a mail's headers but its subject, its quotation marks and signature, and a book's colophon."""
    text = under.text
    matter = list(_mail_matter(text)) if ":" in text or "：" in text else []
    is_mail = bool(matter) or "\n-- \n" in text.replace("\r", "")
    matter += (match.span() for match in _SIGNATURE.finditer(text if is_mail else ""))
    matter += (
        match.span() for match in _AOZORA_MATTER.finditer(text if "底本：" in text or "【テキスト中" in text else "")
    )
    if not (matter or re.search(r"^[>＞]", text, re.MULTILINE)):
        return under
    builder, done = Builder(under), 0
    for start, end in (*sorted(matter), (len(text), len(text))):
        depth = 0
        for line in LINE.finditer(text, done, max(start, done)):
            quote = _QUOTE.match(text, *line.span())
            if depth != (depth := len("".join(quote[0].split())) if quote else 0):
                builder.end_block()
            builder.locks = int(is_mail and depth > 0)  # someone else's words stay as they wrote them
            builder.keep(quote.end() if quote else line.start(), line.end())
        builder.end_block()
        done = max(done, end)
    return builder.prose()
