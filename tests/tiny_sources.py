"""A folder laid out as scripts/rebuild.py wants it, with a few sentences in place of each corpus."""

import json
import re
from collections import Counter

from conftest import DATA, MOHAN, TARO

import raw_text
import sources
from kosoado.core.files import writing
from kosoado.db.folder import SHIPPED

UNLABELLED = {"ja": "花子は本を読んだ。", "hi": "सीता घर गई।"}
_TEST_ONLY = "次郎は家で本を買った。"
_STUDIED = "勉強 べんきょう 勉強 名詞 6 サ変名詞 2 * 0 * 0 NIL\nした した する 動詞 2 * 0 サ変動詞 16 タ形 10 NIL"
_SAYING = "太郎は「本を買った」と言った。"
_TREEBANK = """\
मोहन NNP NP 3 k1, बाज़ार NN NP2 3 k2p, गया VM VGF 0 main, । SYM BLK 3 rsym
उसने PRP NP 3 k1, फल NN NP2 3 k2, खरीदे VM VGF 0 main, । SYM BLK 3 rsym"""


def knp(names):
    """Annotators who think that the reader did the reading."""
    before, _, after = (DATA / "tiny.knp").read_text("utf-8").rpartition('target="太郎" sid="tiny-1" id="0"')
    return "".join(f'{before}target="読者"{after}'.replace("tiny", name) for name in names)


def conll(sentences):
    """A line for each sentence, with each word's tag, chunk, head and label."""
    return "".join(
        "".join(
            f"{n}\t{word}\t{word}\t_\t{tag}\tgen-m|chunkId-{chunk}\t{head}\t{label}\t_\t_\n"
            for n, (word, tag, chunk, head, label) in enumerate(map(str.split, line.split(", ")), 1)
        )
        + "\n"
        for line in sentences.splitlines()
    )


def pronouns(count, name="story"):
    labels = {"text": MOHAN, "pronouns": [{"start": 17, "end": 21, "antecedents": [[0, 4]]}], "chains": []}
    return [{"id": f"{name}{number}", **labels} for number in range(count)]


def write_sources(root):
    for name, content in (_japanese() | _hindi() | _thesauri()).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with writing(root / name) as file:
            file.write(content if isinstance(content, str) else "".join(json.dumps(line) + "\n" for line in content))
    return root


def _japanese():
    files = {}
    lists = {"KWDLC": "id/split_for_pas", "WikipediaAnnotatedCorpus": "id", "KNB": "id", "J-CRe3": "id"}
    for at, (corpus, ids) in enumerate(lists.items()):
        dev, *train = names = [f"doc{number}" for number in range(10 * at, 10 * at + 10)]
        files[f"{corpus}/knp/all.knp"] = knp(names)
        files |= {f"{corpus}/{ids}/train.id": "\n".join(train), f"{corpus}/{ids}/dev.id": dev}
    # The weights of exact counts are fitted on する verbs.
    articles = "WikipediaAnnotatedCorpus/knp/all.knp"
    files[articles] = re.sub("^読んだ .*", _STUDIED, files[articles], flags=re.M)
    parties = {"text": TARO, "anaphors": [{"start": 11, "end": 14, "kind": "zero", "party": "addressee"}]}
    saying = {"text": _SAYING, "entities": [[[0, 2]]], "utterances": [{"start": 3, "end": 10, "speaker": 0}]}
    nouns = [{"start": 0, "end": 2, "property": "definite"}, {"start": 3, "end": 4, "property": "indefinite"}]
    raw = "\n\n".join([UNLABELLED["ja"], _TEST_ONLY, TARO])
    chats = [{"turns": [{"speaker": "田中", "text": text}]} for text in (UNLABELLED["ja"], _TEST_ONLY)]
    return files | {
        "gold/parties-train.jsonl.xz": [parties],
        "gold/parties-dev.jsonl": [parties],
        "labels/ja-fiction.jsonl": [saying | {"split": "train", "anaphors": []}] * 4,
        "labels/ja-property.jsonl": [
            {"text": text, "split": split, "nouns": nouns} for text, split in ((TARO, "train"), (_TEST_ONLY, "test"))
        ],
        **dict.fromkeys(raw_text.FILES.values(), raw),
        raw_text.FILES["wikinews"]: f"{_TEST_ONLY}\n{'同じ記事の続きだ。' * 200}\n最後の段落だ。",
        **dict.fromkeys(sources.TRANSCRIPTS, chats),
    }


def _hindi():
    stories = [{"Story_no": number, "Sentence": text} for number, text in enumerate((UNLABELLED["hi"], MOHAN))]
    return {
        "gold/hindi-train.jsonl.xz": pronouns(30),
        "gold/hindi-dev.jsonl.xz": pronouns(1, "dev"),
        "labels/hi-pronouns.jsonl": [labels | {"split": "train"} for labels in pronouns(10, "tale")],
        **{f"{name}/news.dat": conll(_TREEBANK) * 2 for name in (*sources.TREEBANK, sources.TREEBANK_DEV)},
        sources.LITERARY: json.dumps(dict(enumerate(stories))),
        sources.PUD: f"# text = {UNLABELLED['hi']}\n",
    }


def _thesauri():
    """A WordNet of the classes that the shipped rules name, each with one noun."""
    rules = "".join(file.read_text("utf-8") for file in SHIPPED.glob("rules/*.toml"))
    senses = Counter()
    for lemma, number in re.findall(r'"(\w+)\.n\.(\d+)"', rules):
        senses |= {lemma: int(number)}
    data, index, keys, nouns = "", "", "", ""
    for lemma, count in sorted(senses.items()):
        offsets = []
        for sense in range(count):
            offsets.append(offset := f"{len(data):08}")
            data += f"{offset} 00 n 01 {lemma} {sense} 000 | a gloss\n"
            keys += f"{lemma}%1:00:{sense:02}:: {offset} {sense + 1} 0\n"
            nouns += f"{offset}-n\tjpn:lemma\t{chr(ord('一') + len(data))}\n"
        index += f"{lemma} n {count} 0 {count} 0 {' '.join(offsets)}\n"
    parts = "noun", "verb", "adj", "adv"
    wordnet = {name: "" for part in parts for name in (f"data.{part}", f"index.{part}", f"{part}.exc")}
    wordnet |= {"data.noun": data, "index.noun": index, "index.sense": keys}
    wordnet |= {"lexnames": "00 noun.Tops 1\n", "cntlist.rev": "entity%1:00:00:: 1 1\n"}
    return {f"thesauri/nltk_data/corpora/wordnet/{name}": text for name, text in wordnet.items()} | {
        "thesauri/nltk_data/corpora/omw-1.4/jpn/wn-data-jpn.tab": nouns,
        "thesauri/sudachi-synonyms/synonyms.txt": "000001,1,0,1,0,0,0,(),本,,\n000001,1,0,2,0,0,0,(),書籍,,\n",
    }
