"""The store's tables.

The large ones keep many entries in a row, column by column, as lines of text or little-endian arrays:
they then load in milliseconds, and resolving needs no query at all.
"""

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Text

FORMAT_VERSION = 2
DIMENSIONS = 64
SENSES = 5
DEFLATED = ("count", "senses")  # columns of small numbers, which zlib shrinks fivefold

metadata = MetaData()


def _paged(name: str, /, **columns: str | tuple[str, int]) -> Table:
    typed = [
        Column(key, Text if kind == "text" else LargeBinary, nullable=False, info={"kind": kind})
        for key, kind in columns.items()
    ]
    return Table(name, metadata, Column("page", Integer, primary_key=True), *typed)


versions = Table("versions", metadata, Column("format", Integer, primary_key=True))
# JSON: the names of the `slots` by number; and in a layer, hashes of the `space` and the `frames` that it lies on.
about = Table("about", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
sources = Table(
    "sources",
    metadata,
    Column("hash", Text, primary_key=True),  # of one shard's text
    Column("corpus", Text, nullable=False),
    Column("sentences", Integer, nullable=False),
)
counted = Table(
    "counted",
    metadata,
    Column("file", Text, nullable=False),  # a hash of its path
    Column("sentences", LargeBinary, nullable=False),  # a key for each sentence that it added
)
nouns = _paged("nouns", word="text", vector=("i1", DIMENSIONS), senses=("<i4", SENSES))
# Thesaurus classes in depth-first order, so that the classes below one are those up to its `last`.
classes = _paged("classes", name="text", last="<i4")
# The axes of the vector space, through which new nouns are folded into it.
contexts = _paged("contexts", name="text", vector=("<f2", DIMENSIONS), share="<f4")
predicates = _paged("predicates", name="text")
# Sorted by key, which packs predicate, frame, slot and noun; `rank` orders a slot's nouns by count.
examples = _paged("examples", key="<i8", count="<u4", rank="u1")
# Only in a layer: its corpora's exact counts, sorted by a hash of predicate, slot and noun.
usage = _paged("usage", key="<i8", count="<u4")
