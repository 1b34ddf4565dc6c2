"""Preparing an evening, and telling it afterwards."""

import sys
from fractions import Fraction
from threading import Thread

import pytest

from rpgkit import Game, RpgkitError, load, rule, save
from rpgkit.rules import named, names
from rpgkit.systems import dune, fucube, holobar, variations
from rpgkit.views import luck, recap
from tests.outside import BRAWL, Brawler, punch
from tests.showing import text

GUARD = dune.Character(name="Guard")
YARD = dune.SYSTEM.prepare(
    "The yard",
    read_aloud="Dust hangs in the light.",
    notes="The guard is bribed.",
    cast=[GUARD],
    zones=[("Gate", 0, 0), ("Well", 1, 0, ["Gate"])],
)


def test_a_prepared_scene_starts_in_one_move_with_its_cast_hidden(tmp_path):
    Game(dune, path=tmp_path / "game.jsonl").prepare(YARD)
    game = Game.open(tmp_path / "game.jsonl")
    assert game.prepared == {"The yard": YARD} and "yard" not in recap(game)
    game.start_scene("the yard")
    assert [zone.name for zone in game.scene.zones] == ["Gate", "Well"]
    assert game.hidden == ("Guard",) and len(game.journal) == 2
    players = recap(game) + text(game.players_view())
    assert "Dust hangs" in players and "bribed" not in players and "Guard" not in players
    game.play(dune.add_threat, amount=1)
    game.start_over()
    assert game.scene == Game(dune).scene and list(game.prepared) == ["The yard"]


def test_a_prepared_scene_is_a_file_to_edit(tmp_path):
    save(YARD, path := tmp_path / "yard.toml")
    assert load(path) == YARD
    path.write_text("# Night one\n" + path.read_text().replace("Dust", "Smoke"))
    save(load(path).changed(title="The gate"), path)
    assert load(path).read_aloud.startswith("Smoke") and "# Night one" in path.read_text()
    path.write_text(path.read_text().replace("read_aloud", "read_alout"))
    with pytest.raises(RpgkitError, match=r"yard\.toml.*read_aloud"):
        load(path)


def test_a_scene_of_another_game_is_refused():
    with pytest.raises(RpgkitError, match="not a prepared scene of Brawl"):
        Game(BRAWL).start_scene(YARD)


def test_foes_come_numbered_in_one_move():
    game = Game(BRAWL, [])
    game.add(Brawler(name="Rat"), count=2)
    game.copy("Rat 1", 2)
    assert [who.name for who in game.scene.characters] == ["Rat 1", "Rat 2", "Rat 3", "Rat 4"]
    assert len(game.journal) == 2


def test_the_recap_tells_each_scene_with_its_odds_and_folds_the_rest():
    game = Game(BRAWL)
    game.start_scene(BRAWL.prepare("Closing time", read_aloud="A stool flies."))
    game.edit("Ox", "aim", 2)
    game.play(punch, who="Ox", target="Weasel", faces=[1])
    story, folded = recap(game).split("<details>")
    assert "## Closing time" in story and "> A stool flies." in story
    assert "Ox" in story and "1 in 3" in story and "Aim" in folded and "Aim" not in story
    assert "Closing time" in recap(game, html=True)


def test_the_recap_tells_a_move_in_a_sentence():
    game = Game(BRAWL)
    game.add(game.scene["Ox"].changed(name="{target}", aim=2), secret=True)
    game.reveal("{target}")
    game.play(punch, who="{target}", target="Ox", faces=[6])
    appears, swings = recap(game).replace("\\", "").splitlines()[4:6]
    assert appears == "- {target} appears"
    assert swings == "- {target} punches Ox. Odds: 1 in 3. **no** (`6`). Noise: 0 → 1."


def test_the_recap_folds_a_move_that_only_counts_the_turns():
    game = Game(variations, variations.SYSTEM.ready_made[:1])
    game.play(variations.start_combat)
    for _ in range(2):
        game.play(variations.take_action, who="Cinder")
        game.play(variations.next_rank)
    story, folded = recap(game).split("<details>")
    assert "Turn 1 begins" in story and story.count("Next rank") == folded.count("Next rank") == 1


def test_an_account_names_only_the_moves_parameters():
    with pytest.raises(RpgkitError, match="victim"):
        rule(account="{who} punches {victim}")(punch.__wrapped__)


def test_luck_counts_a_reroll_and_a_retry_for_whoever_rolled():
    game = Game(fucube)
    game.play(fucube.attempt, who="Maëlle", faces=[1, 6, 5, 2, 3, 3])
    game.play(fucube.pay_reroll, dice=[1], faces=[6])
    assert [(row[0], row[1], row[3]) for row in luck(game).rows] == [("Maëlle", 2, 1)]
    game = Game(holobar)
    game.play(holobar.use_skill, who="Nasira", skill="climb", faces=[90])
    game.play(holobar.retry, faces=[15])
    assert [(row[0], row[1], row[3]) for row in luck(game).rows] == [("Nasira", 2, 1)]


def test_luck_sets_what_was_promised_against_what_came():
    game = Game(BRAWL)
    for _ in range(6):
        game.play(punch, who="Ox", target="Weasel", faces=[6])
    game.play(punch, who="Weasel", target="Ox", faces=[1])
    ox, weasel = luck(game).rows
    assert ox[:4] == ("Ox", 6, "3.0", 0) and "Unlucky" in ox[4] and "64" in ox[4]
    assert weasel == ("Weasel", 1, "0.3", 1, "As expected")


def test_moves_from_several_threads_all_count():
    game, interval = Game(BRAWL), sys.getswitchinterval()

    def miss():
        for _ in range(200):
            game.play(punch, who="Ox", target="Weasel", faces=[6])

    threads = [Thread(target=miss) for _ in range(4)]
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert game.scene.noise == len(game.journal) == 800


def test_a_cast_member_of_a_name_that_is_taken_keeps_their_own_sheet():
    game = Game(BRAWL, [])
    first, second = (BRAWL.prepare("Door", cast=[Brawler(name="Guard", aim=aim)]) for aim in (1, 5))
    game.start_scene(first)
    game.reveal("Guard")
    game.edit("Guard", "aim", 2)
    game.start_scene(first)
    assert [(who.name, who.aim) for who in game.scene.characters] == [("Guard", 2)]
    game.start_scene(second)
    assert (game["Guard 2"].aim, game.hidden) == (5, ("Guard 2",))


def test_a_name_in_a_cast_is_a_ready_made_opponent(tmp_path):
    trooper = named(dune.SYSTEM.opponents, "House trooper")
    scene = dune.SYSTEM.prepare("Gate", cast=["house trooper", "House trooper 2"])
    assert scene.cast == (trooper, trooper.changed(name="House trooper 2"))
    head = 'format = 1\nsystem = "dune"\ndocument = "scene"\ntitle = "Gate"\n'
    (path := tmp_path / "gate.toml").write_text(
        head + 'cast = ["House trooper", "House trooper 2"]'
    )
    assert load(path) == scene
    save(edited := scene.changed(cast=[trooper.changed(harm=1), scene.cast[1]]), path)
    assert load(path) == edited
    with pytest.raises(RpgkitError, match="House trooper"):
        dune.SYSTEM.prepare("Gate", cast=["House troper"])
    with pytest.raises(RpgkitError, match="Ox is a character of another game"):
        dune.SYSTEM.prepare("Gate", cast=[BRAWL.ready_made[0]])
    path.write_text(head.replace('document = "scene"\n', ""))
    with pytest.raises(RpgkitError, match="document = "):
        load(path)


def test_a_scene_that_names_what_is_not_there_does_not_start():
    game = Game(dune)
    with pytest.raises(RpgkitError, match="Gaet"):
        game.start_scene(YARD.changed(cast=[GUARD.changed(zone="Gaet")]))
    assert not game.journal


def test_the_game_masters_recap_has_the_notes_and_both_end_on_the_luck():
    game = Game(BRAWL)
    game.prepare(BRAWL.prepare("Closing", read_aloud="A stool flies.\n\nDuck.", notes="Ox cheats."))
    game.start_scene("Closing")
    game.play(punch, who="Ox", target="Weasel", faces=[1])
    for html in (False, True):
        mine, theirs = (recap(game, secrets=secrets, html=html) for secrets in (True, False))
        assert "Ox cheats" in mine and "cheats" not in theirs and "Scene 1" not in mine
        assert "Promised" in mine and "Promised" in theirs
    assert "> A stool flies.\n>\n> Duck." in recap(game)
    assert "| Ox | 1 | 0.5 | 1 | As expected |" in recap(game)


@pytest.mark.parametrize("system", ["dune", "fucube", "galactique", "variations"])
def test_every_attack_of_a_fight_keeps_its_odds(system):
    game = Game(system)
    cast = names(game.scene.characters)
    fight = game.forecast(cast[:1], cast[1:]).play(seed=1).game
    attacks = [entry for entry in fight.journal if entry.dice and "target" in entry.arguments]
    assert attacks and all(entry.odds is not None for entry in attacks)
    in_doubt = [entry for entry in attacks if 0 < entry.odds < 1]
    assert sum(row[1] for row in luck(fight).rows) >= len(in_doubt) > 0


def test_a_moves_headline_gives_the_odds_that_are_kept():
    # Fists of Combat 8 against a dodge of 2: 6 or less on two dice is 15 in 36.
    game = Game(variations, [variations.Character(name=name) for name in ("Ada", "Bo")])
    blow = game.play(variations.strike, who="Ada", target="Bo", weapon="bare_hands", faces=[6, 5])
    assert (blow.odds, blow.succeeded) == (Fraction(15, 36), False) and "**Miss**" in recap(game)


def test_luck_counts_a_defenders_reroll_for_the_attacker_whose_dice_they_are():
    game = Game(fucube)
    game.play(fucube.strike, who="Maëlle", target="Brannoc", modifier=2, faces=[1, 4, 4, 5, 6])
    game.play(fucube.pay_reroll, paid_by="Brannoc", dice=[2, 3], faces=[1, 1])
    assert [(row[0], row[1], row[3]) for row in luck(game).rows] == [("Maëlle", 2, 1)]


def test_a_record_that_begins_with_a_switch_is_told_by_what_is_set():
    entry = Game(fucube).play(fucube.attempt, who="Maëlle", actions=2, seed=1)
    assert "Circumstances: actions 2" in entry._repr_mimebundle_()["text/plain"]
