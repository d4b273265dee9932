import os
import shutil

import pytest
from conftest import MOHAN, TARO, run

pytestmark = pytest.mark.browser
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run "
    "--disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture
def page(tmp_path):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in _FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:

        def open_page(text):
            assert run("resolve", "--text", text, "-o", tmp_path / "page.html").returncode == 0
            browser.get((tmp_path / "page.html").as_uri())
            return browser

        yield open_page


def texts(browser, selector):
    return [element.text for element in browser.find_elements("css selector", selector)]


def test_pointing_at_a_chip_shows_its_antecedent_and_reasons(page):
    from selenium.webdriver import ActionChains

    browser = page(TARO)
    assert texts(browser, ".text .chip") == ["太郎が", "本を"]
    ActionChains(browser).move_to_element(browser.find_elements("css selector", ".text .chip")[1]).perform()
    assert texts(browser, ".antecedent") == ["本"]
    assert "case frame 読む" in texts(browser, "aside")[0]
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_properties_can_be_switched_on(page):
    browser = page(TARO)
    shown = "return getComputedStyle(document.querySelector('[data-property]'), '::after').content"
    assert browser.execute_script(shown) == "none"
    browser.find_element("css selector", "input").click()
    assert browser.execute_script(shown) == '"definite"'


def test_the_keyboard_reaches_a_hindi_pronoun(page):
    from selenium.webdriver import ActionChains, Keys

    browser = page(MOHAN + " <img src=x onerror=document.title=1>")
    ActionChains(browser).send_keys(Keys.TAB).perform()
    assert (browser.switch_to.active_element.text, texts(browser, ".antecedent")) == ("उसने", ["मोहन"])
    assert browser.title == "kosoado"
