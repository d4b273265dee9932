import pytest
from conftest import MOHAN, answer, append

from kosoado import KnowledgeError, Resolver
from kosoado.core.findings import Findings
from kosoado.discourse.methods import METHODS
from kosoado.evaluation.papers import lakhmani
from kosoado.lang import segment
from kosoado.resolver import Engines
from kosoado.scoring.trained import Models

# What a trained model gets wrong today. These are recorded here, and never special-cased in the engine.
KNOWN_MISSES = {("classic", "Lakhmani rose"), ("full", "Lakhmani rose")}
TOSS_UPS = {("full", "Lakhmani book")}  # wrong by so little that another processor may get it right
GUAVA = "मोहन बगीचे से अमरूद तोड़कर खाता है | उसे अमरूद पसंद है | वह फल बहुत मीठा होता है |"
FRUIT = "सीता फल खाती है और अपने बच्चों को भी खिलाती है।"
EXAMPLES = {
    "Lakhmani guava": (GUAVA, "उसे", "मोहन"),
    "Lakhmani book": ("मोहन ने सीता को उसकी पुस्तक दी |", "उसकी", "सीता"),
    "Lakhmani farmer": ("राम एक किसान का पुत्र है |\nउसे खेतों में काम करना पसंद है |", "उसे", "राम"),
    "Lakhmani rose": ("सुनीता ने गीता को गुलाब दिया\nवह बहुत खूबसूरत था।", "वह", "गुलाब"),
    "Lakhmani fruit": (FRUIT, "अपने", "सीता"),
    "determiner": (GUAVA, "वह", None),
    "event": ("मोहन ने खाना खाया। इसके बाद वह सो गया।", "इसके", None),
    "gender from the verb": ("राम सीता से मिला। वह बहुत खुश थी।", "वह", "सीता"),
    "honorific": ("लालू प्रसाद यादव पटना पहुंचे। उन्होंने भाषण दिया।", "उन्होंने", "लालू प्रसाद यादव"),
    "organisation": ("सरकार ने नया कानून बनाया। उसने कर भी घटाए।", "उसने", "सरकार"),
    "coordination": ("राम और श्याम बाज़ार गए। उन्होंने फल खरीदे।", "उन्होंने", "राम और श्याम"),
    "relative": ("वह लड़का आया जिसने गाना गाया था।", "जिसने", "लड़का"),
    "speaker": ('राम ने सीता से कहा, "मैं कल आऊँगा।"', "मैं", "राम"),
    "speaker named after": ('राम बैठा था। "मैं कल आऊँगी," सीता ने कहा।', "मैं", "सीता"),
    "addressee": ('राम ने सीता से कहा, "तुम कल आना।"', "तुम", "सीता"),
    "agent suffix": ("दूध वाला आया। उसने घंटी बजाई।", "उसने", "दूध वाला"),
    "place": ("मोहन दिल्ली में रहता है। वहाँ बहुत भीड़ है।", "वहाँ", "दिल्ली"),
}


@pytest.mark.parametrize("method", ["classic", "full"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_example(request, method, name):
    if (method, name) in KNOWN_MISSES | TOSS_UPS:
        request.applymarker(pytest.mark.xfail(reason="a known miss", strict=(method, name) in KNOWN_MISSES))
    text, pronoun, expected = EXAMPLES[name]
    assert answer(request.getfixturevalue(method).resolve(text), pronoun, "direct") == expected


@pytest.mark.parametrize(("variant", "expected"), [("recency", "फल"), ("gazetteer", "सीता")])
def test_the_paper_backtracks_past_an_inanimate_noun(classic, variant, expected):
    engines = Engines(Models(classic.knowledge), lakhmani(METHODS["classic"], variant))
    (result,) = engines.resolve([Findings(None, segment("सीता ने फल खरीदे और अपने बच्चों को दिए।"))])
    assert answer(result, "अपने", "direct") == expected


def test_a_force_of_nature_can_act(resolver):
    assert answer(resolver.resolve("माली बाग में था कि आंधी आई। उसने छप्पर उड़ा दिया।"), "उसने", "direct") == "आंधी"


def test_hindi_is_read_in_its_own_way_after_japanese():
    fresh, used = Resolver(), Resolver()
    used.resolve("本を読んだ。")
    assert used.resolve(FRUIT).to_dict() == fresh.resolve(FRUIT).to_dict()


def test_pronouns_and_repeated_names_form_an_entity(resolver):
    result = resolver.resolve("लालू प्रसाद यादव पटना पहुंचे। उन्होंने भाषण दिया। बाद में लालू दिल्ली लौटे।")
    assert (result.entities[0].name, [mention.text for mention in result.entities[0].mentions]) == (
        "लालू प्रसाद यादव",
        ["लालू प्रसाद यादव", "उन्होंने", "लालू"],
    )
    assert {phrase.property for phrase in result.noun_phrases} == {None}


@pytest.mark.parametrize("form", ["लड़का", "लड़के", "लडकों", "ल\u095cके", "लड़कियाँ", "लड़कियों", "चिड़ियों", "भालुओं"])
def test_one_entry_covers_its_forms_and_spellings(classic, form):
    assert "hi/animate-nouns" in {entry.gazetteer for entry in classic.knowledge.gazetteers.entries("hi", form, form)}


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_gazetteer_edit_binds_at_once(kb, method):
    animate, inanimate = (kb / f"gazetteers/hi/{name}-nouns.txt" for name in ("animate", "inanimate"))
    assert answer(Resolver(kb=kb, method=method).resolve(MOHAN), "उसने", "direct") == "मोहन"
    append(animate, "-मोहन\n")
    append(inanimate, "मोहन\n")
    assert answer(Resolver(kb=kb, method=method).resolve(MOHAN), "उसने", "direct") != "मोहन"


def test_a_word_in_both_lists_is_reported_with_its_lines(kb):
    (kb / "gazetteers/hi/animate-nouns.txt").write_text("# people\nलड़का\n", "utf-8")
    (kb / "gazetteers/hi/inanimate-nouns.txt").write_bytes("फल\r\n\r\n  लडका \r\n".encode("utf-8-sig"))
    with pytest.raises(
        KnowledgeError, match=r"लडका is in .*/animate-nouns.txt, line 2, and in .*/inanimate-nouns.txt, line 3"
    ):
        Resolver(kb=kb)


def test_the_lists_are_large_enough(classic):
    lists = classic.knowledge.gazetteers.lists
    assert len(lists["hi/animate-nouns"]) >= 3000
    assert len(lists["hi/inanimate-nouns"]) >= 5000
