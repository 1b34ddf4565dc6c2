"""An author's slips are refused where they are made, and the shipped contract can fail."""

import warnings
from dataclasses import replace
from typing import Annotated, NamedTuple

import pytest

from rpgkit import Chance, Game, RpgkitError, System, die, rule
from rpgkit.rules import Between, Chapter, Character, Scene, Section, Turn
from rpgkit.rules.rulebook import system
from rpgkit.testing import check_system
from tests.outside import BRAWL, Brawler, Tavern


class Climb(NamedTuple):
    success: bool
    metres: int


@pytest.fixture(autouse=True)
def forget_these_systems(monkeypatch):
    system.find_system("dune")
    monkeypatch.setattr(system, "_defined", dict(system._defined))


def system_of(*rules, **more):
    chapters = [Chapter("All", Section("All", *rules))] if rules else []
    return replace(BRAWL, id="trial", chapters=chapters, combat=None, sheet=(), board=(), **more)


@pytest.mark.parametrize("wrong", [lambda who: who, lambda who: None, lambda who: Scene()])
@pytest.mark.parametrize("after_dice", [False, True])
def test_a_move_that_gives_no_scene_never_reaches_the_file(tmp_path, wrong, after_dice):
    @rule
    def flinch(scene: Tavern, who: Brawler) -> Tavern:
        return Turn(die(6), lambda roll: wrong(who)) if after_dice else wrong(who)

    game = Game(system_of(flinch), path=tmp_path / "game.jsonl")
    before = game.path.read_bytes()
    with pytest.raises(RpgkitError, match="flinch"):
        game.play(flinch, who="Ox")
    assert game.path.read_bytes() == before and not game.journal


def test_a_custom_scene_keeps_its_characters_fields(tmp_path):
    Game(BRAWL, path=tmp_path / "game.jsonl").edit("Ox", "aim", 5)
    assert Game.open(tmp_path / "game.jsonl")["Ox"].aim == 5


@pytest.mark.parametrize(
    ("slip", "would_do"),
    [
        ({"headline": "sucess"}, "success"),
        ({"chart": "meters"}, "metres"),
        ({"example": {"skil": 3}}, "skill"),
        ({"symbols": ["skil"]}, "skill"),
        ({"upfront": ["skil"]}, "skill"),
    ],
)
def test_a_misspelt_name_is_refused_with_those_that_would_do(slip, would_do):
    def climb(skill: Annotated[int, Between(0, 20)]) -> Chance[Climb]:
        return die(20).map(lambda face: Climb(face <= skill, face))

    with pytest.raises(RpgkitError, match=would_do):
        rule(**slip)(climb)


def test_only_the_id_of_an_installed_system_gives_a_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for _ in range(2):
            System(id="mine", title="Mine", chapters=[])
    with pytest.warns(UserWarning, match="installed system"):
        System(id="dune", title="Mine", chapters=[])


def test_an_outside_system_passes_the_contract():
    check_system(BRAWL)


def test_the_contract_finds_a_name_that_is_not_declared():
    class Feud(Scene):
        loudest: str = ""

    @rule
    def boast(scene: Feud, who: Character) -> Feud:
        """Be the loudest."""
        return scene.changed(loudest=who.name)

    with pytest.raises(AssertionError, match="Declare it with Refers"):
        check_system(system_of(boast, scene=Feud))


def test_the_contract_finds_dice_that_belie_their_odds_and_a_rule_with_no_words():
    calls = []

    @rule
    def fickle() -> Chance[int]:
        return die(2).map(lambda face: calls.append(face) or len(calls) % 3)

    with pytest.raises(AssertionError) as breaches:
        check_system(system_of(fickle))
    assert "rolls_give_its_odds" in str(breaches.value) and "no docstring" in str(breaches.value)
