"""Parsed documents and findings written by hand, for tests that need no trained model.

A sentence is its phrases with `|` between them: `太郎/人名 は @person >2 | 本 を >2 | 読んだ/動詞/読む 。`

    本  読んだ/動詞/読む  लड़का/NN/gender=m    a word, with its tag, its lemma and any other field of `Word`.
                                           With no tag it is a particle, a mark or else a common noun
    >2  >2:P  >2:k1                        the phrase's parent, counted from 0, and its relation. The root has none
    @person                                the kind of name that it is
    +                                      it goes on with the compound before it
"""

from pathlib import Path
from types import SimpleNamespace

from kosoado.core.document import Document, Phrase, Sentence, Word
from kosoado.core.findings import NounPhrase
from kosoado.core.prose import Prose, Turn
from kosoado.core.terms import Exophor, Role
from kosoado.discourse.decisions import Decision
from kosoado.discourse.findings import linked
from kosoado.lang import LANGUAGES, scopes
from kosoado.lang.hi import grammar as hindi
from kosoado.lang.hi.lists import PRONOUNS
from kosoado.lang.ja import phrases as japanese
from kosoado.lang.ja.lists import LISTS
from kosoado.phrases.spans import Spans
from kosoado.result import Result
from kosoado.rules.gazetteers import Gazetteers, compile_gazetteer

_JAPANESE_TAGS = {
    "。": "句点",
    "、": "読点",
    "「": "括弧始",
    "」": "括弧終",
    "『": "括弧始",
    "』": "括弧終",
    "の": "接続助詞",
} | {
    **dict.fromkeys("がをにでと", "格助詞"),
    **dict.fromkeys("はも", "副助詞"),
    **dict.fromkeys(["氏", "ら"], "名詞性名詞接尾辞"),
    "この": "連体詞形態指示詞",
    "それ": "名詞形態指示詞",
}
_JAPANESE_POS = {kind: pos for pos, kinds in LISTS["juman_tags"].items() for kind in kinds.split()}
_HINDI_TAGS = {"।": "SYM", "और": "CC"} | dict.fromkeys(["ने", "को", "से"], "PSP") | dict.fromkeys(PRONOUNS, "PRP")
_HINDI_RELATIONS = {"PSP": "lwg__psp", "SYM": "rsym"}  # of the words that follow a chunk's head


def _japanese_word(text, tag, lemma, fields):
    if tag == "動詞":
        form = "タ形" if text.endswith(("た", "だ")) else "基本形"
        return Word(text, lemma, lemma, tag, conjugation="母音動詞", form=form, **fields)
    tag = tag or _JAPANESE_TAGS.get(text, "普通名詞")
    return Word(text, lemma, lemma, _JAPANESE_POS[tag], tag, **fields)


def _hindi_word(text, tag, lemma, fields):
    return Word(text, lemma, lemma, tag or _HINDI_TAGS.get(text, "NN"), **fields)


def _hindi_shape(words):
    return hindi.shape_of(words, max(at for at, word in enumerate(words) if word.pos not in _HINDI_RELATIONS))


_MAKERS = {"ja": (_japanese_word, japanese.shape_of), "hi": (_hindi_word, _hindi_shape)}


def _phrase(notation, start, lang):
    word_of, shape_of = _MAKERS[lang]
    words, marks = [], {}
    for item in notation.split():
        if item[0] in ">@+":
            marks[item[0]] = item[1:]
        else:
            text, tag, lemma, *_ = [*(part for part in item.split("/") if "=" not in part), "", ""]
            fields = dict(part.split("=") for part in item.split("/") if "=" in part)
            words.append(word_of(text, tag, lemma or text, fields))
    parent, _, relation = marks.get(">", "-1").partition(":")
    shape, stop = shape_of(tuple(words)), start + len(words)
    return words, Phrase(start, stop, shape, int(parent), relation or "D", "+" not in marks, marks.get("@", ""))


def _word_arcs(words, phrases):
    heads = [phrase.start + phrase.shape.head for phrase in phrases]
    for phrase, head in zip(phrases, heads, strict=True):
        for at in range(phrase.start, phrase.stop):
            if at != head:
                yield head, _HINDI_RELATIONS.get(words[at].pos, "pof__cn")
            else:
                yield heads[phrase.parent] if phrase.parent >= 0 else -1, phrase.relation


def document(*notations, lang="ja", speakers=()):
    """`speakers` makes a turn of each sentence."""
    is_spaced, text, sentences = LANGUAGES[lang].grammar.is_spaced, "", []
    for notation in notations:
        words, phrases, starts, ends = [], [], [], []
        for part in notation.split("|"):
            own, phrase = _phrase(part, len(words), lang)
            words += own
            phrases.append(phrase)
        for word in words:
            text += " " if is_spaced and text and word.pos != "SYM" else ""
            starts.append(len(text))
            text += word.text
            ends.append(len(text))
        sentence = Sentence(words=words, starts=starts, ends=ends, span=(starts[0], ends[-1]), phrases=phrases)
        if lang == "hi":
            sentence.word_parents, sentence.word_relations = zip(*_word_arcs(words, phrases), strict=True)
        sentences.append(sentence)
    ends = [sentence.span[0] for sentence in sentences[1:]] + [len(text)]
    turns = [Turn(s.span[0], end, name, (0, 0)) for s, end, name in zip(sentences, ends, speakers, strict=False)]
    made = Document(prose=Prose(text, turns=turns), lang=lang, sentences=sentences, is_spaced=is_spaced)
    made.quotations[:] = LANGUAGES[lang].grammar.quotations(made)
    return made


def table_of(*documents, gazetteers=None):
    """Over a knowledge base that has only these gazetteers, as in `{"ja/kin": "母 父"}`."""
    lists = {
        name: compile_gazetteer(words.replace(" ", "\n"), Path(f"{name}.txt"))
        for name, words in (gazetteers or {}).items()
    }
    knowledge = SimpleNamespace(gazetteers=Gazetteers(lists, scopes()))
    return LANGUAGES[documents[0].lang].profile.table(documents, knowledge)


def parsed(*notations, lang="ja", gazetteers=None, speakers=()):
    """The table of one document."""
    return table_of(document(*notations, lang=lang, speakers=speakers), gazetteers=gazetteers)


def phrase_texts(table):
    return [
        "".join(word.text for word in sentence.words[phrase.start : phrase.stop])
        for sentence in table.sentences
        for phrase in sentence.phrases
    ]


def row(table, beginning):
    """The one phrase that begins so. A row or an exophor is given back as it is."""
    if not isinstance(beginning, str):
        return beginning
    rows = [at for at, text in enumerate(phrase_texts(table)) if text.startswith(beginning)]
    assert len(rows) == 1, f"{len(rows)} phrases begin with {beginning}"
    return rows[0]


def result_of(table, *links):
    """Each link has a `Decision`'s fields, with phrases named as for `row`."""
    decisions = sorted(
        Decision(row(table, anaphor), role, row(table, target), *rest) for anaphor, role, target, *rest in links
    )
    [found] = linked(table, Spans(table), decisions, LANGUAGES[table.documents[0].lang].conventions)
    return Result(**vars(found))


def bought_and_sold(score):
    """本を買った。それを読んだ。 has an argument, a pronoun and an exophor of this score; 売った。 has a zero."""
    result = result_of(
        parsed("本 を >1 | 買った/動詞/買う 。", "それ を >1 | 読んだ/動詞/読む 。", "売った/動詞/売る 。"),
        ("買った", Role.GA, Exophor.AUTHOR, score),
        ("買った", Role.WO, "本", 0.99, True),
        ("それ", Role.DIRECT, "本", 0.9),
        ("売った", Role.WO, "本", 0.85),
    )
    book = result.entities[0].named_by
    result.noun_phrases.append(NounPhrase(book.start, book.end, book.text, book.head, book.place, (), "generic", 0.6))
    return result
