"""Settings and variants, on a small outside game."""

from copy import deepcopy
from fractions import Fraction
from typing import Annotated

import pytest

import rpgkit
from rpgkit import Chance, Game, RpgkitError, die, rule
from rpgkit.chance import remembered
from rpgkit.rules import Between, Default, Setting, Turn, event, going_on, step
from rpgkit.rules.rulebook import system as systems
from rpgkit.testing import check_system
from rpgkit.views import recap
from tests.outside_table import ADA, MOVES, TARGET, Camp, Raider, climb, drug, raid, strike
from tests.showing import Page, text

SHARP = Setting("sharp", False, None, "A sharp blade adds 1.")


@rule
def scramble(
    skill: Annotated[int, Between(0, 3)],
    sharp: Annotated[bool, Default(lambda: SHARP.value)] = False,
) -> Chance[bool]:
    """A d6 and the skill must reach {target}."""
    return die(6) + skill + int(sharp) >= TARGET.value


cached_scramble = remembered(scramble)


@rule
def dash(scene: Camp, who: Raider) -> Turn[Camp]:
    """A failure raises the alarm."""
    return Turn(
        cached_scramble(who.skill), lambda r: scene.changed(alarm=scene.alarm + (not r.outcome))
    )


STOCK = raid(
    "stock",
    [*MOVES, scramble, dash],
    adjustable=[TARGET, SHARP],
    actions=lambda scene, who: [dash.invite(who=who)],
)


def odds(game, move=dash):
    return game.play(move, who="Eve", seed=1).odds


def test_a_setting_reaches_a_check_its_words_and_its_formula_and_leaves_the_stock_game_alone():
    ours = STOCK.variant("ours", settings={"target": 6})
    chance = ours.rules["scramble"](skill=1)
    assert (chance.odds()[True], scramble(skill=1).odds()[True]) == (Fraction(2, 6), Fraction(4, 6))
    assert ours.rules["scramble"].formula().expr.subs("skill", 1) != scramble.formula().expr.subs(
        "skill", 1
    )
    assert "must reach 6" in text(chance) and "House rule: “Target” is 6" in text(chance)
    assert "must reach 4" in text(scramble(skill=1)) and "House rule" not in text(scramble(skill=1))
    assert (ours.settings["target"], STOCK.settings["target"]) == (6, 4)


def test_two_games_share_nothing_through_a_cache_and_why_marks_the_house_rule(tmp_path):
    stock, ours = Game(STOCK), Game(STOCK, path=tmp_path / "game.jsonl")
    ours.house_rule("Target", "6")
    assert [odds(game) for game in (stock, ours, stock)] == [Fraction(n, 6) for n in (4, 2, 4)]
    assert odds(Game.open(ours.path)) == Fraction(2, 6)
    assert "where the rulebook has 4" in text(ours.journal[-1].why())
    assert "House rule" not in text(stock.journal[-1].why())
    assert "“Target” is now 6." in recap(ours) and "must reach 6" in text(ours.panel(scramble))


def test_a_switch_follows_its_setting_unless_it_is_given():
    ours = STOCK.variant("ours", settings={"sharp": "yes"}).rules["scramble"]
    assert [ours(skill=0, **given).odds()[True] for given in ({}, {"sharp": False})] == [
        Fraction(4, 6),
        Fraction(3, 6),
    ]
    assert "“Sharp” is yes" in Page(ours).text() and Page(ours).find("Sharp").has_attr("checked")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"settings": {"targt": 3}}, "setting: 'targt' is not known. Did you mean target"),
        ({"settings": {"target": 9}}, "target: expected a whole number from 2 to 6"),
        ({"settings": ["target"]}, "as a dictionary"),
        ({"replace": [lambda: 1]}, "Put @rule above it"),
        ({"add": [climb]}, "named climb already"),
        ({"add": climb}, "named climb already"),
        ({"replace": [climb, climb]}, "two things named climb"),
        ({"adjustable": [SHARP]}, "two things named sharp"),
        ({"character": int}, "subclass of the game's Raider"),
        ({"charcter": Raider}, "Did you mean character"),
    ],
)
def test_a_bad_variant_is_refused_with_its_cause(given, cause):
    with pytest.raises(RpgkitError, match=cause):
        STOCK.variant("ours", **given)


def test_a_replacement_must_take_what_its_callers_give():
    @rule
    def scramble(skill: int) -> Chance[bool]:
        return die(6) > skill

    with pytest.raises(RpgkitError, match="scramble: it must take sharp too"):
        STOCK.variant("ours", replace=[scramble])
    with pytest.raises(RpgkitError, match="cannot be a variant's id"):
        STOCK.variant("dune")


class Veteran(Raider):
    scars: tuple[str, ...] = ()


def veterans():
    stock = STOCK.rules["scramble"]

    @rule
    def scramble(**given) -> Chance[bool]:
        """Two tries."""
        return stock(**given).then(lambda won: rpgkit.sure(True) if won else die(2) >= 2)

    @rule
    def ambush(scene: Camp, who: Veteran) -> Turn[Camp]:
        """Whoever fails to dash is drugged."""
        event("{name} lies in wait.", name=who)
        return going_on(dash(scene, who=who), lambda _, won: None if won else drug.invite(who=who))

    return STOCK.variant(
        "veterans", title="Veterans", replace=[scramble], add=[ambush], character=Veteran
    )


def test_a_replaced_rule_is_used_by_every_move_that_calls_it_and_may_call_the_original():
    stock, ours = Game(STOCK), Game(veterans())
    assert [odds(game) for game in (stock, ours, stock)] == [Fraction(n, 6) for n in (4, 5, 4)]
    assert ours.play(scramble, skill=1, seed=1).odds == Fraction(5, 6)
    assert "“Scramble” is not the rulebook's" in text(ours.journal[0].why())


def test_a_variant_of_a_variant_has_one_group_of_new_fields():
    class Elder(Veteran):
        age: int = 60

    sheet = veterans().variant("elders", character=Elder).sheet
    ours = [[item.name for item in g.items] for g in sheet if g.title == "House rules"]
    assert ours == [["scars", "age"]]


def test_a_replaced_move_is_the_one_that_the_table_opens():
    @rule
    def dash(scene, loud: bool = False, **given):
        return STOCK.rules["dash"](scene.changed(alarm=scene.alarm + 5 * loud), **given)

    game = Game(STOCK.variant("loud", replace=[dash]))
    page = Page(game)
    page.press("Loud", ".panel")
    page.type("or type Ada's 1d6", "6")
    page.press("Roll")
    assert (game.scene.alarm, game.journal[-1].move) == (5, "loud.dash")


def test_a_move_goes_on_into_another_as_one_step():
    game = Game(ours := veterans())
    asleep = step(game.scene, ours.rules["ambush"], who="Eve").map(
        lambda s: s["Eve"].asleep_for > 0
    )
    assert asleep.odds()[True] == Fraction(1, 6)
    entry = game.play("ambush", who="Eve", faces=[1, 1])
    assert (entry.outcome, entry.odds, game.scene.alarm) == (False, Fraction(5, 6), 1)
    assert (
        game["Eve"].asleep_for and len(game.journal) == 1 and Page(game).find("Ambush", ".actions")
    )


def test_a_variant_passes_the_contract_and_takes_over_no_file(tmp_path):
    check_system(ours := veterans())
    for who, system in ((STOCK.ready_made[0], '"raid"'), (ours.ready_made[0], '"veterans"')):
        rpgkit.save(who, tmp_path / f"{len(system)}.toml")
        assert system in (tmp_path / f"{len(system)}.toml").read_text()
    game = Game(ours, [])
    game.add(STOCK.ready_made[0])
    assert game["Ada"].scars == ()


def test_a_stock_campaign_goes_on_under_a_variant_and_is_only_read_without_its_code(tmp_path):
    game = Game(STOCK, path=tmp_path / "game.jsonl")
    game.play(strike, who="Ada", target="Eve", faces=[1, 6])
    as_stock, game = game.path.read_bytes(), Game.open(game.path, veterans())
    game.edit("Ada", "scars", ["Brow"])
    assert (tmp_path / "game.jsonl.before-veterans").read_bytes() == as_stock
    game.play("ambush", who="Eve", faces=[6])
    assert (
        Game.open(game.path)["Ada"].scars == Game.open(game.path, STOCK)["Ada"].scars == ("Brow",)
    )

    del systems._defined["veterans"]
    before, game = game.path.read_bytes(), Game.open(game.path, STOCK)
    assert "can only be read" in game.notices[0] and "can only be read" in Page(game).text()
    assert "Eve lies in wait." in recap(game) and game["Eve"].health == 2
    for change in (
        *(lambda: odds(game), game.undo, lambda: game.note("x")),
        lambda: game.forecast(["Ada"], ["Eve"]),
        lambda: game.how_many(["Ada"], "Eve"),
        lambda: game.compare(dash, who=["Eve"]),
        lambda: game.solve(dash, "target", "50 %", who="Eve"),
    ):
        with pytest.raises(RpgkitError, match="Veterans, whose rules are not loaded"):
            change()
    with pytest.raises(RpgkitError, match="rules are not loaded"):
        Game.open(game.path, game.system.variant("further")).note("x")
    assert game.path.read_bytes() == before == game.to_bytes()
    with pytest.raises(RpgkitError, match="this is a game of Veterans"):
        Game.open(game.path, STOCK.variant("other", settings={"target": 3}))


def test_a_game_of_settings_alone_needs_no_file_and_follows_its_edits(tmp_path):
    game = Game(
        STOCK.variant("ours", title="Ours", settings={"target": 6}), path=tmp_path / "g.jsonl"
    )
    game.house_rule("sharp", True)
    again = Game.open(game.path)
    assert (again.system.title, odds(again)) == ("Ours", Fraction(3, 6))
    again = Game.open(game.path, STOCK.variant("ours", settings={"target": 5}))
    assert again.edition.settings == {"target": 5, "sharp": True} and "is now 5" in recap(again)


def test_house_rules_save_as_a_small_file_that_keeps_its_comments(tmp_path):
    path = tmp_path / "ours.toml"
    rpgkit.save(STOCK.variant("ours", settings={"target": 6, "sharp": True}), path)
    path.write_text(path.read_text().replace("target = 6", "Target = 6  # Steep walls"))
    rpgkit.save(STOCK.variant("ours", settings={"target": 5}), path)
    assert rpgkit.load(path).house_rules == {"target": 5} and "# Steep walls" in path.read_text()
    for old, new, cause in (
        ("Target", "targt", "Did you mean target"),
        ("= 5", "= 50", "from 2 to 6"),
    ):
        (tmp_path / "bad.toml").write_text(path.read_text().replace(old, new))
        with pytest.raises(RpgkitError, match=f"bad.toml.*{cause}"):
            rpgkit.load(tmp_path / "bad.toml")
    with pytest.raises(RpgkitError, match="only its Python file can hold"):
        rpgkit.save(veterans(), tmp_path / "veterans.toml")


def test_an_author_says_how_old_saves_follow(tmp_path):
    class Before(Raider):
        hp: int = 5

    class After(Raider):
        vigour: int = 10

        @classmethod
        def from_older(cls, stored):
            if "hp" in stored:
                stored["vigour"] = 2 * stored.pop("hp")
            return stored

    game = Game(STOCK.variant("draft", character=Before), path=tmp_path / "game.jsonl")
    game.edit("Ada", "hp", 3)
    rpgkit.save(game["Ada"], tmp_path / "ada.toml")
    with pytest.raises(RpgkitError, match=r"hp.*from_older"):
        Game.open(game.path, STOCK.variant("draft", character=type("Bare", (Raider,), {})))
    game = Game.open(game.path, STOCK.variant("draft", character=After))
    assert game["Ada"].vigour == rpgkit.load(tmp_path / "ada.toml").vigour == 6
    assert game.play(climb, who="Ada", faces=[6]).changes == []
    game.undo(3)
    assert Game.open(game.path)["Ada"].vigour == 10


def test_a_sheet_taken_from_a_game_displays_under_its_house_rules(tmp_path):
    game = Game("holobar")
    game.house_rule("death_below", 20)
    game.edit("Nasira", "hit_points", -12)
    who = game["Nasira"]
    assert "Coma" in text(who) and "Coma" in Page(who).text() and "Dead" in text(who.changed())
    with game.edition.in_force():
        assert who.health == "coma"
    rpgkit.save(who, tmp_path / "nasira.toml")
    assert rpgkit.load(tmp_path / "nasira.toml") == who == game.scene["Nasira"]


def test_a_kept_game_follows_its_pages_new_settings(tmp_path):
    odds(Game(STOCK.variant("ours", settings={"target": 6})).keep(tmp_path / "game.jsonl"))
    game = Game(STOCK.variant("ours", settings={"target": 5})).keep(tmp_path / "game.jsonl")
    assert (odds(game), len(game.journal), game.notices) == (Fraction(3, 6), 3, ())


def test_a_file_that_names_its_system_twice_is_refused(tmp_path):
    lines = 'format = 1\nsystem = "stock"\nsysteme = "dune"\ndocument = "house_rules"'
    (tmp_path / "ours.toml").write_text(lines)
    with pytest.raises(RpgkitError, match="system, systeme are one key"):
        rpgkit.load(tmp_path / "ours.toml")


@rule
def ration(days: int = 1) -> int:
    """Two meals a day."""
    return 2 * days


def test_a_variant_takes_no_games_id_and_two_games_may_each_have_one_of_a_name(tmp_path):
    other = raid("moor", MOVES)
    for id in ("moor", "Moor", "Dune"):
        with pytest.raises(RpgkitError, match="cannot be a variant's id"):
            STOCK.variant(id, add=[ration])
    first = STOCK.variant("twin", add=[ration])
    Game(first, path=tmp_path / "g.jsonl")
    other.variant("twin", add=[ration])
    assert Game.open(tmp_path / "g.jsonl").system is first


def test_a_variants_new_settings_are_followed_even_after_an_evening_without_naming_it(tmp_path):
    game = Game(STOCK.variant("fed", add=[ration], settings={"target": 6}), path=tmp_path / "g")
    edited = STOCK.variant("fed", add=[ration], settings={"target": 5})
    Game.open(game.path).note("An evening")
    assert Game.open(game.path, edited).edition.settings["target"] == 5


def test_a_setting_out_of_range_in_the_first_line_gives_way_to_the_scene(tmp_path):
    game = Game(STOCK.variant("ours", settings={"target": 6}), path=tmp_path / "g")
    game.path.write_bytes(game.to_bytes().replace(b'{"target":6}', b'{"target":60}'))
    assert b"60" in game.path.read_bytes()
    assert Game.open(game.path).edition.settings["target"] == 6


def test_no_setting_gets_round_its_range():
    with pytest.raises(RpgkitError, match=r"Use game\.house_rule"):
        Game(STOCK).override("house_rules", [{"name": "target", "value": 0}])
    with pytest.raises(RpgkitError, match="from 1 to 4, not 9"):
        Setting("dice", 9, Between(1, 4), "How many are thrown.")


def test_a_replaced_rules_formula_is_the_replacements_wherever_its_odds_are():
    @rule
    def scramble(skill: Annotated[int, Between(0, 3)], sharp: bool = False) -> Chance[bool]:
        return die(10) <= skill

    with STOCK.variant("steep", replace=[scramble]).in_force():
        assert STOCK.rules["scramble"].formula().expr.subs("skill", 3) == Fraction(3, 10)


def test_settings_asked_for_on_opening_are_never_ignored(tmp_path):
    path = Game(STOCK, path=tmp_path / "game.jsonl").path
    for _ in range(2):
        game = Game.open(path, STOCK.with_settings({"target": 6}))
        assert game.edition.settings["target"] == 6 and len(game.journal) == 1


def test_a_setting_is_never_read_from_a_percentage():
    with pytest.raises(RpgkitError, match="Leave out the %"):
        Game(STOCK).house_rule("target", "5 %")


def test_an_added_move_is_marked_as_a_house_rule_and_the_stock_move_that_it_calls_is_not():
    told = text(Game(veterans()).play("ambush", who="Eve", seed=1).why())
    assert "“Ambush” is not the rulebook's" in told and "“Dash” is not" not in told


def test_a_house_rule_goes_by_the_id_of_the_variant_that_is_asked_for_it():
    rules = veterans().variant("elite").rules
    ids = [rules[name].id for name in ("scramble", "ambush", "dash")]
    assert ids == ["elite.scramble", "elite.ambush", "stock.dash"]


@pytest.mark.parametrize("body", [lambda **given: None, lambda who, **given: None])
def test_a_replacement_of_a_move_that_forgets_the_scene_is_refused(body):
    body.__name__ = "dash"
    with pytest.raises(RpgkitError, match=r"dash: .* first parameter must be the scene"):
        STOCK.variant("ours", replace=[rule(body)])


def test_a_file_with_a_variants_field_under_the_stock_id_is_told_which_id_to_write(tmp_path):
    class Gifted(Raider):
        gifts: tuple[str, ...] = ()

    STOCK.variant("gifted", character=Gifted)
    file, sheet = tmp_path / "ana.toml", 'format = 1\nsystem = "{}"\nname = "Ana"\ngifts = ["Luck"]'
    file.write_text(sheet.format("stock"))
    with pytest.raises(RpgkitError, match='write system = "gifted"'):
        rpgkit.load(file)
    file.write_text(sheet.format("gifted"))
    assert rpgkit.load(file).gifts == ("Luck",)


def test_a_variants_playtests_add_to_those_of_its_base():
    start = Game(STOCK).scene
    first = STOCK.variant("first", playtests=lambda: [start.changed(alarm=1)])
    second = first.variant("second", playtests=lambda: [start.changed(alarm=2)])
    assert [scene.alarm for scene in second.playtests()][-2:] == [1, 2]


def test_a_deep_copy_of_many_records_mixes_none_up():
    memo = {}  # It knows objects by their addresses, which a freed one gives to the next.
    for number in range(200):
        who = ADA.changed(name=f"Raider {number}")
        assert deepcopy(who, memo) == who
