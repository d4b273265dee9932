"""The closed classes of `lists.toml`."""

from kosoado.core.wordlists import WordLists
from kosoado.db.examples import Slot

LISTS = WordLists(__file__)
LETTERS = "ぁ-ゖァ-ヺー々〆㐀-䶿一-鿿\uf900-\ufaffｦ-ﾟ\U00020000-\U0003ffff"
PRONOUNS, VOICES, BENEFACTIVES = map(LISTS.classes, ("pronouns", "voices", "benefactives"))
POLITENESS, MODALITIES, UNIVERSAL_TAGS = map(LISTS.classes, ("politeness", "modalities", "universal_tags"))
PLURAL_SUFFIXES, PERSON_SUFFIXES, LIGHT_VERBS = map(LISTS.words, ("plural_suffixes", "person_suffixes", "light_verbs"))
NEGATIONS, AGENT_CATEGORIES, EMPTY_NOUNS = map(LISTS.words, ("negations", "agent_categories", "empty_noun_tags"))
OUTER_SUFFIXES = PLURAL_SUFFIXES | PERSON_SUFFIXES
CASE_SLOTS = {particle: Slot[name.upper()] for particle, name in LISTS.classes("case_particles").items()}
CASE_PARTICLES = {*CASE_SLOTS, "の"}
