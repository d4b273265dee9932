"""The names that the interface uses, with the corpora's names for them."""

CASES = {"ga": "ガ", "wo": "ヲ", "ni": "ニ", "ga2": "ガ２"}
EXOPHORS = {"author": "著者", "reader": "読者", "someone": "不特定:人", "something": "不特定:物"}
PROPERTIES = ("indefinite", "definite", "generic")
DETERMINERS = ("この", "その", "あの")

# What an anaphor can have in place of a phrase. As a candidate, the nth of these is numbered -1 - n.
SPECIALS = ("none", *EXOPHORS)
NONE = -1
ROLES = {"ja": (*CASES, "direct", "indirect"), "hi": ("direct",)}
