"""Closed classes of Japanese words, by dictionary form."""


def _classes(**members: str) -> dict[str, str]:
    return {word: name for name, words in members.items() for word in words.split()}


PRONOUNS = _classes(
    first="私 わたし わたくし あたし 僕 ぼく ボク 俺 おれ オレ 我 われ 我々 われわれ わし おら 吾輩 我輩 小生 あたい",
    second="あなた 貴方 貴女 アナタ あんた 君 きみ お前 おまえ 貴様 汝 皆様 皆さん みなさん そなた",
    third="彼 かれ 彼女 彼ら 彼等 かれら あいつ そいつ こいつ",
    reflexive="自分 じぶん 自身 自己 己 おのれ 自ら",
    demonstrative="これ それ あれ これら それら あれら こちら そちら あちら こっち そっち あっち",
    locative="ここ そこ あそこ",
    determiner="この その あの",
    interrogative="誰 だれ 何 なに なん どれ どこ どちら どっち いつ どなた いくら いくつ いずれ",
)
# Suffixes that leave the head where it is: 佐藤さん is headed by 佐藤.
PLURAL_SUFFIXES = frozenset({"たち", "達", "ら", "等", "ども", "共", "がた"})
PERSON_SUFFIXES = frozenset(
    {"さん", "さま", "様", "氏", "君", "くん", "ちゃん", "殿", "どの", "嬢", "たち", "達", "ども"}
)
OUTER_SUFFIXES = PLURAL_SUFFIXES | PERSON_SUFFIXES
LIGHT_VERBS = frozenset(
    "する できる 出来る いたす 致す なさる くださる 下さる いただく 頂く いただける 頂ける 申し上げる 願う".split()
)
VOICES = _classes(
    passive="れる られる",
    causative="せる させる しめる",
    potential="できる 出来る",
    receptive="もらう 貰う もらえる いただく 頂く いただける 頂ける ほしい 欲しい",
)
BENEFACTIVES = _classes(
    give="あげる やる 差し上げる",
    given="くれる くださる 下さる",
    receive="もらう 貰う もらえる いただく 頂く いただける 頂ける",
)
POLITENESS = _classes(
    humble="いたす 致す おる 申す 申し上げる 参る まいる 伺う 存じる 承る ござる ございます",
    honorific="なさる いらっしゃる くださる 下さる おっしゃる 召し上がる",
)
MODALITIES = _classes(
    desire="たい ほしい 欲しい",
    request="くださる 下さる なさる 願う",
    conjecture="だろう らしい そうだ ようだ みたいだ",
    duty="べきだ べし",
)
NEGATIONS = frozenset({"ない", "ぬ", "まい", "無い"})
AGENT_CATEGORIES = frozenset({"人", "組織・団体"})
CASE_PARTICLES = frozenset({"が", "を", "に", "で", "と", "から", "へ", "より", "まで", "の"})
