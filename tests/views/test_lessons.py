"""Each rule's lesson: which section it is, how it reads, and where it is shown."""

import tomllib

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rpgkit import Game
from rpgkit.language import LANGUAGES, speaking
from rpgkit.rules import find_system
from rpgkit.site.runtime import _install_own
from rpgkit.systems import dune, holobar
from rpgkit.views.drawing.html import to_html
from rpgkit.views.rulebook import lessons
from rpgkit.views.rulebook.lessons import BOOK, NOT_LESSONS, lesson_of, lessons_of, parts_of
from rpgkit.views.story.journal import describe_why
from rpgkit.widgets.table import GameTable
from tests import outside

NAMED = tomllib.loads((BOOK / "lessons.toml").read_text(encoding="utf-8"))
GAMES = ["fucube", "dune", "holobar", "galactique", "variations"]
each_game = pytest.mark.parametrize("game", GAMES)


def write(path, *cells):
    path.parent.mkdir(exist_ok=True)
    made = [(new_code_cell if c.startswith("holobar.") else new_markdown_cell)(c) for c in cells]
    nbformat.write(new_notebook(cells=made), path)


def read_at_the_table(game, rule):
    table = GameTable(game)
    table.reader.on_open(rule)
    return BeautifulSoup(table.reader.html(), "html.parser")


def test_a_rule_is_named_or_used_in_a_lesson_or_follows_its_section_before_any_other_page(tmp_path):
    write(
        tmp_path / "holobar/1-example.ipynb",
        "# An evening\n\nIt rains.",
        "holobar.treat, holobar.skill_roll, holobar.use_skill",
    )
    write(
        tmp_path / "holobar/2-rolls.ipynb",
        "# Rolls\n\nThrow.\n\n## Skills\n\nRoll low.",
        "holobar.skill_roll(50), holobar.last_dream",
        "## Death\n\nOne last roll.",
        "holobar.skill_roll(20)",
    )
    (tmp_path / "lessons.toml").write_text('[holobar]\nDeath = "last_dream"')
    assert {name: part.heading for name, part in lessons_of(holobar.SYSTEM, tmp_path).items()} == {
        "skill_roll": "Skills",
        "use_skill": "Skills",
        "erase_ticks": "Skills",
        "last_dream": "Death",
        "dream_roll": "Death",
        "treat": "An evening",
    }


@each_game
def test_every_move_has_a_section_that_teaches_it(game):
    system = find_system(game)
    found = lessons_of(system)

    def is_taught(name):
        part = found.get(name)
        return part and (
            not part.page.stem.endswith(NOT_LESSONS) or part.heading in NAMED.get(game, {})
        )

    moves = [name for name, rule in system.rules.items() if rule.nature.value == "move"]
    assert moves
    assert [name for name in moves if not is_taught(name)] == [], "See book/lessons.toml."


@each_game
def test_the_index_names_real_rules_once_and_real_headings(game):
    pages = (BOOK / game).glob("*.ipynb")
    headings = [part.heading for page in pages for part in parts_of(page, "en")]
    assert [heading for heading in NAMED[game] if headings.count(heading) != 1] == []
    names, rules = " ".join(NAMED[game].values()).split(), find_system(game).rules
    known = {*rules, *(name for name in names if name.startswith("topic_"))}
    assert [name for name in names if name not in known or names.count(name) > 1] == []


@each_game
def test_every_section_reads_as_prose_in_both_languages(game):
    system = find_system(game)
    found = lessons_of(system)
    for page in {part.page for part in found.values()}:
        assert len(parts_of(page, "fr")) == len(parts_of(page, "en")), page
    for name in found:
        english = lessons.lesson_named(system, name)
        with speaking("fr"):
            french = lessons.lesson_named(system, name)
        assert english.html != french.html, name
        for left_over in ("data-check", "&lt;span", "](", "**", "{#", "|--", "<pre", "Run All"):
            assert left_over not in english.html + french.html, name


def test_figures_and_links_leave_their_text_and_html_is_escaped():
    prose = """<span data-check="die(6) > 3 | f('a')">50 %</span> [wins](2.ipynb) <img src=x>"""
    assert lessons.prose_html(prose) == "<p>50 % wins &lt;img src=x&gt;</p>\n"


@pytest.mark.parametrize(
    ("language", "title", "figure"),
    [("en", "Tests, contests and tasks", "67 %"), ("fr", "Tests, oppositions", "67\u00a0%")],
)
def test_the_table_shows_the_section_under_the_rule(language, title, figure):
    with speaking(language):
        lesson = read_at_the_table(Game("dune"), "contest").select_one(".lesson")
    assert title in lesson.select_one(".caption").text
    assert figure in lesson.text
    assert "dune." not in lesson.text and not lesson.select("a")


def test_an_outside_system_shows_its_rule_alone():
    shown = read_at_the_table(Game(outside.BRAWL), "punch")
    assert shown.text.strip() == "A punch lands on a d6 of the aim or less."


def test_why_names_the_lesson():
    game = Game("dune")
    game.play(dune.add_threat)
    assert "Lesson: Momentum and Threat › Your bowl" in to_html(describe_why(game.journal[-1]))


def test_a_site_has_the_same_lessons_without_the_book(tmp_path, monkeypatch):
    rules = [rule for game in GAMES for rule in find_system(game).rules.values()]

    def read_all(language):
        with speaking(language):
            return [lesson_of(rule) for rule in rules]

    from_the_book = list(map(read_all, LANGUAGES))
    _install_own(tmp_path, ())
    monkeypatch.setattr(lessons, "_PACKAGE", tmp_path / "rpgkit")
    monkeypatch.delattr(lessons, "lessons_of")
    assert list(map(read_all, LANGUAGES)) == from_the_book
