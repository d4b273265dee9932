"""The page, in a real browser. Most findings are written by hand, so that no model's choice matters."""

import os
import shutil

import pytest
from conftest import MOHAN, TARO, call, wait_for
from handmade import parsed, result_of

from kosoado.core.findings import NounPhrase, Utterance
from kosoado.core.terms import Exophor, Role
from kosoado.output import html
from kosoado.output.formatting import Formatting
from kosoado.phrases.spans import Spans
from kosoado.training.answers import answers_of
from kosoado.training.corpora import read_gold

pytestmark = pytest.mark.browser
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run "
    "--disable-background-networking --disable-component-update --disable-sync"
)
DESKTOP, PHONE = (1300, 700), (380, 640)
TAB, ENTER, ESCAPE, SHIFT = "\ue004", "\ue007", "\ue00c", "\ue008"
_IS_IN_VIEW = """
const [node] = arguments, [box] = node.getClientRects(), x = box.x + box.width / 2;
return [box.top + 2, box.bottom - 2].every((y) => node.contains(document.elementFromPoint(x, y)));
"""
_COPY = """
getSelection().selectAllChildren(document.querySelector(".text"));
const event = new ClipboardEvent("copy", { bubbles: true, clipboardData: new DataTransfer() });
document.body.dispatchEvent(event);
return event.clipboardData.getData("text/plain");
"""


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.script = browser, folder, browser.execute_script
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})

    def open(self, *results, size=DESKTOP):
        sections = (each.write("html", Formatting(at, len(results) == 1)) for at, each in enumerate(results, 1))
        (self.folder / "page.html").write_text(html.HEADER + "".join(sections) + html.FOOTER, "utf-8")
        self.load(size)

    def load(self, size=DESKTOP):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size == PHONE}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.get((self.folder / "page.html").as_uri())
        self.settle()

    def settle(self):
        self.browser.execute_async_script(
            "const wait = (frames) => frames ? requestAnimationFrame(() => wait(frames - 1)) : arguments[0](); wait(4)"
        )

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def chips(self, selector="main .chip"):
        return [chip.get_attribute("aria-label") for chip in self.all(f"{selector}:not([hidden])")]

    def press(self, words):
        self.browser.find_element(
            "xpath", f"//*[self::button or self::label][starts-with(normalize-space(), '{words}')]"
        ).click()
        self.settle()

    def _actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.browser, duration=0)

    def keys(self, *keys):
        self._actions().send_keys(*keys).perform()

    def tab_back(self):
        self._actions().key_down(SHIFT).send_keys(TAB).key_up(SHIFT).perform()

    def point_at(self, element):
        self._actions().move_to_element(element).perform()

    def tab_to(self, words):
        for _ in range(20):
            if self.focused.text.startswith(words):
                return
            self.keys(TAB)
        pytest.fail(f"Tab does not reach {words}")

    @property
    def focused(self):
        return self.browser.switch_to.active_element

    def shows(self, element):
        return self.script(_IS_IN_VIEW, element)

    def saved(self):
        self.press("Save")
        wait_for((self.folder / "corrections.jsonl").exists)
        return read_gold([self.folder / "corrections.jsonl"])


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in _FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path)
    assert [entry for entry in browser.get_log("browser") if entry["source"] == "javascript"] == []


def story(filler=0):
    """𠮷 takes two UTF-16 units, and one code point."""
    table = parsed(
        "𠮷田/人名 が @person >3 | 花子/人名 に @person >3 | 本 を >3 | 見せた/動詞/見せる 。",
        *["雨 が >1 | 降った/動詞/降る 。"] * filler,
        "それ を >1 | 読んだ/動詞/読む 。",
        "売った/動詞/売る 。",
    )
    result = result_of(
        table,
        ("見せた", Role.WO, "本", 0.99, True),
        ("それ", Role.DIRECT, "本", 0.9),
        ("読んだ", Role.GA, "𠮷田", 0.4),
        ("売った", Role.GA, Exophor.AUTHOR, 0.7),
        ("売った", Role.WO, "本", 0.8),
    )
    hanako = Spans(table).mention(1)
    result.noun_phrases.append(NounPhrase(hanako.start, hanako.end, hanako.text, hanako.head, hanako.place))
    return result


def test_the_command_makes_a_page_with_reasons_in_words(page):
    assert call("resolve", "--method", "classic", "--text", TARO, "-o", page.folder / "page.html").returncode == 0
    page.load()
    assert page.chips() == ["太郎が 読んだ", "本を 読んだ"]
    page.point_at(page.all("main .chip")[1])
    assert page.texts(".antecedent") == ["本"]
    assert page.texts(".opening")[0].startswith("The omitted object of 読んだ is ")
    assert "in the main clause of the sentence before" in page.texts(".reasons li")[0]
    assert "case frame 読む" in page.texts(".reasons")[0]
    assert page.script("return performance.getEntriesByType('resource').length") == 0
    assert "data/rules" not in page.browser.page_source
    assert page.all("[data-property]") == []
    page.press("Properties")
    assert page.all("[data-property]")[0].get_attribute("data-property") == "definite"


def test_a_click_pins_the_reasons_until_escape(page):
    page.open(story())
    first, second, _ = page.all("main .chip")
    first.click()
    page.point_at(second)
    assert page.texts(".reasons h3") == ["𠮷田が ▸ 読んだ 40%, doubtful"]
    page.keys(ESCAPE)
    assert not page.all(".reasons")[0].is_displayed()
    assert page.all(".antecedent, .mention") == []


def test_switches_hide_the_doubtful_and_show_the_rest(page):
    page.open(story())
    assert (page.chips("main .doubtful"), page.texts("main .link")) == (["𠮷田が 読んだ"], ["それ"])
    page.press("Doubtful")
    page.press("All links")
    assert (page.chips(), page.texts("main .link")) == (["筆者が 売った", "本を 売った"], ["見せた", "それ"])


def test_choosing_an_entity_marks_all_its_mentions_and_no_others(page):
    page.open(story())
    page.press("本")
    assert (page.texts("main .mention:not(.chip)"), page.chips("main .chip.mention")) == (
        ["本", "それ"],
        ["本を 売った"],
    )
    page.press("Next")
    assert page.texts("main .chosen") == ["それ"]


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_far_antecedent_is_quoted_and_reached_with_a_way_back(page, size):
    page.open(story(filler=1500), size=size)
    page.keys(TAB)
    page.settle()
    chip = page.focused
    assert page.shows(chip)
    assert page.texts(".reasons blockquote") == ["1,501 sentences before𠮷田が花子に本を見せた。"]
    page.press("Go there")
    assert page.shows(page.all(".antecedent")[0])
    assert not page.shows(chip)
    page.press("Back to 読んだ")
    assert page.shows(chip)


@pytest.mark.parametrize(("text", "size"), [(TARO, DESKTOP), (TARO, PHONE), (MOHAN, DESKTOP), (MOHAN, PHONE)])
def test_in_a_long_text_no_tab_stop_is_covered_and_only_near_text_is_marked_up(page, classic, text, size):
    page.open(classic.resolve(f"{text}\n\n" * 150), size=size)
    for _ in range(16):
        page.keys(TAB)
        assert page.shows(page.focused)
    assert page.all(".reasons")[0].is_displayed()
    assert page.script("return document.documentElement.scrollWidth") == size[0]
    assert page.all(".text p:last-child span") == []


def test_many_documents_have_an_index_and_their_least_certain_links_first(page, classic):
    page.open(story(filler=300), classic.resolve(MOHAN, threshold=1), story(), size=PHONE)
    page.press("Documents")
    assert page.texts(".row small")[::2] == ["1: 4 links, 1 doubtful", "3: 4 links, 1 doubtful"]
    page.press("मोहन")
    assert page.shows(page.all("h2")[1])
    page.press("Least certain")
    assert page.texts(".row small")[:3] == ["40%, 1", "40%, 3", "70%, 1"]
    page.press("𠮷田が")
    page.press("Next least certain")
    assert page.shows(page.all(".document:last-of-type .chip.chosen")[0])
    page.press("Next least certain")
    assert page.texts(".reasons h3") == ["筆者が ▸ 売った 70%"]


def test_corrections_by_mouse_are_saved_as_labels(page):
    result = story()
    page.open(story(), result)
    reader, seller, sold = page.all(".document:last-of-type .chip")
    reader.click()
    page.press("Pick in the text")
    next(each for each in page.all(".candidate") if each.text == "花子").click()
    assert reader.get_attribute("aria-label") == "花子 読んだ"
    for element, answer in (seller, "the reader"), (sold, "✓ Right"), (page.all("main .link")[1], "no link"):
        element.click()
        page.press(answer)
    [labels] = page.saved()
    assert labels == {
        "id": "2",
        "text": result.text,
        "entities": [[[3, 5]], [[6, 7]]],
        "anaphors": [
            {"start": 12, "end": 14, "kind": "direct", "exophor": "none"},
            {"start": 15, "end": 18, "kind": "zero", "role": "ga", "entity": 0},
            {"start": 19, "end": 22, "kind": "zero", "role": "ga", "exophor": "reader"},
            {"start": 19, "end": 22, "kind": "zero", "role": "wo", "entity": 1},
        ],
    }
    assert answers_of(labels, result.document).links[5, "ga"] == {1}


def test_an_answer_can_be_taken_back(page):
    page.open(story())
    page.all("main .chip")[0].click()
    page.press("no link")
    assert page.texts(".save") == ["Save 1 answer"]
    page.press("no link")
    assert not page.all(".save")[0].is_enabled()


def test_a_correction_by_keyboard_counts_its_offsets_with_the_markup(page, classic):
    text = "# कहानी\r\n\r\n😀 मोहन **बाज़ार** गया। उसने फल खरीदे।\u2028\n"
    page.open(classic.resolve(text, markup="markdown"), size=PHONE)
    assert [each.strip() for each in page.texts(".heading")] == ["कहानी"]
    page.keys(TAB, ENTER)
    page.tab_to("Pick in the text")
    page.keys(ENTER)
    page.tab_back()
    assert page.focused.text == "बाज़ार"
    page.keys(ENTER, ESCAPE)
    assert page.focused.text == "उसने"
    [labels] = page.saved()
    [anaphor], [[(start, end)]] = labels["anaphors"], labels["entities"]
    assert (labels["text"], labels["markup"], text[start:end]) == (text, "markdown", "बाज़ार")
    assert text[anaphor["start"] : anaphor["end"]] == "उसने"


def test_speech_has_its_speaker_and_its_parties_are_saved_as_labels_name_them(page):
    result = story()
    yoshida = next(entity.id for entity in result.entities if entity.name == "𠮷田")
    result.utterances += [Utterance(12, 23, yoshida, None, 0.9), Utterance(19, 23, None, None, 0.3)]
    page.open(result)
    assert page.chips("main .voice") == ["said by 𠮷田", "said by someone"]
    page.press("𠮷田")
    assert "".join(page.texts(".speech")) == "それを読んだ。売った。"
    page.all("main .voice")[0].click()
    assert page.texts(".opening") == ["This is said by 𠮷田 to someone."]
    page.all("main .chip:not(.voice)")[0].click()
    page.press("the addressee")
    assert page.saved()[0]["anaphors"][0]["exophor"] == "reader"


def test_text_stays_text_and_is_copied_as_its_author_wrote_it(page, classic):
    text = f"{TARO}<img src=x onerror=document.title=1>\n\n  </script><!--{{target}}&amp;\r\n{TARO}"
    page.open(classic.resolve({"id": "<img>", "text": text}, explain=True))
    assert page.chips()
    assert page.script(_COPY) == text
    assert (page.browser.title, page.all("img")) == ("kosoado", [])


def test_results_in_a_notebook_stand_apart(page, classic):
    fragments = [each._repr_html_() for each in (story(), classic.resolve(""), story())]
    (page.folder / "page.html").write_text(f"<!DOCTYPE html><meta charset=utf-8>{''.join(fragments)}", "utf-8")
    page.load()
    page.all("main .chip")[0].click()
    assert [panel.is_displayed() for panel in page.all(".reasons")] == [True, False, False]
