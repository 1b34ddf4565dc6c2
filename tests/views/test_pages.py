"""Pages on disk, and users' text in the Markdown recap."""

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from rpgkit import Game, RpgkitError, dice, save_page
from rpgkit.systems import dune, galactique
from rpgkit.views import recap
from tests.messages import SYSTEMS


def page_of(shown, folder):
    save_page(shown, folder / "page.html")
    return BeautifulSoup((folder / "page.html").read_bytes(), "html.parser")


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_a_prepared_scene_prints_with_its_cast_unfolded(system, tmp_path):
    who = system.ready_made[0]
    page = page_of(system.prepare("Letter", read_aloud="Dear Duke", cast=[who]), tmp_path)
    assert page.title.text == "Letter"
    assert "Dear Duke" in page.text
    assert who.name in page.text
    assert not [summary for summary in page.select("summary") if who.name in summary.text]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: dice("2d6").odds(), "16.7"),
        (lambda: dice("2d6").roll(faces=[5, 6]), "11"),
        (lambda: Game(dune), "Idris Varn"),
        (lambda: Game(dune).note("The key"), "The key"),
        (dune.SYSTEM.screen, "Dune"),
        (lambda: galactique.SYSTEM.tables[0], "House table"),
    ],
    ids=["odds", "roll", "game", "move", "screen", "table"],
)
def test_whatever_displays_saves_as_a_page(tmp_path, make, words):
    assert words in page_of(make(), tmp_path).body.text


def test_what_does_not_display_is_refused(tmp_path):
    with pytest.raises(RpgkitError, match="no page"):
        save_page("ada.toml", tmp_path / "page.html")


@pytest.mark.parametrize(
    "words",
    [
        *("1. Find the key", "12) Run", "7.", "- milk", "+ one", "* two", "---", "===", "-"),
        *("> said", "# One #", "```", "~~gone~~", "[a]: b", "a | b", "&amp;", "1.5 m", "\\"),
    ],
)
def test_a_text_that_looks_like_markdown_stays_text(words):
    def rendered(text):
        game = Game(dune)
        lines = f"First\n{text}\n     {text}"
        game.start_scene(dune.SYSTEM.prepare(text, read_aloud=lines, notes=lines))
        game.note(text)
        html = MarkdownIt().enable(["table", "strikethrough"]).render(recap(game, secrets=True))
        return BeautifulSoup(html, "html.parser")

    plain, page = rendered("PLAIN"), rendered(words)
    assert [tag.name for tag in page.find_all()] == [tag.name for tag in plain.find_all()]
    assert page.text == plain.text.replace("PLAIN", words)
