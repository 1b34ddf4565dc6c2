"""One Enter, on any panel as it opens, does only what the table says."""

import pytest

from rpgkit import Game, rule, sure
from rpgkit.rules import Helping, Reminder, Side, Turn
from rpgkit.rules.values.kinds import Person, core_of
from rpgkit.testing.playing import moves_of, samples_of
from rpgkit.views.rulebook.why import read_words
from rpgkit.widgets.panels.form import only_chooses
from rpgkit.widgets.table import GameTable
from tests.messages import SYSTEMS
from tests.outside_table import ADA, BANDIT, EVE, MOVES, Camp, raid, strike, try_again
from tests.showing import Page, words
from tests.systems.fucube.tables import alley


def openings(system):
    """Every move, opened as the search box opens it, for a hero and for a foe, in a few scenes."""
    scenes = {}
    for sample in samples_of(system):
        scenes.setdefault(sample.rule, sample.scene)
    crowd = Game(
        system,
        [*system.ready_made, *(w.changed(name=f"Foe {w.name}") for w in system.opponents[:2])],
    )
    for move in moves_of(system):
        for scene, place in ((scenes[move], 0), (crowd.scene, 0), (crowd.scene, -1)):
            takes_who = "who" in move.parameters and isinstance(move.parameters["who"].kind, Person)
            who = scene.characters[place].name
            yield scene, who, move.invite(**{"who": who} if takes_who else {})


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS, ids=repr)
def test_enter_aims_at_no_friend_and_spends_only_what_the_button_names(system):
    made = 0
    for scene, who, invitation in openings(system):
        table = GameTable(game := Game.at(system, scene))
        table.html = table.panel.html  # The rest of the table only takes time to draw.
        table.sheet.who = who
        with game.speaking():
            table.panel.open(invitation)
        page, rule = Page(table), invitation.rule
        aim = page.text(".aim") if page.part(".aim") else ""
        price = words(small) if (small := page.part(".roll small")) else ""
        for _ in range(2):  # The other side may roll first.
            if not game.journal:
                page.send({"do": ["panel", "roll"]})
        if not game.journal:
            continue
        made, entry = made + 1, game.journal[-1]
        for name, parameter in rule.parameters.items():
            person = entry.line["arguments"][name]
            if isinstance(core_of(parameter.kind), Person) and isinstance(person, str):
                stands_by = parameter.hint(Helping) or only_chooses(rule, name)
                assert person in aim or stands_by, f"{rule.id} does not say: {person}"
        if rule.opposed and (target := entry.line["arguments"][rule.opposed]):
            actor = scene[entry.line["actor"]]
            sides = system.side_of(actor), system.side_of(scene[target])
            is_engaged = scene.faced_by(actor.name) == target
            assert is_engaged or sides[0].opposes(sides[1]) or sides[0] is Side.NEITHER, rule.id
        costs = [
            r["values"]["price"]
            for r in entry.line.get("reasons", ())
            if r["says"] == "It costs {price}."
        ]
        with game.speaking():
            for cost in costs:
                total = sum(c["values"]["n"] for c in costs if c["says"] == cost["says"])
                summed = cost | {"values": cost["values"] | {"n": total}}
                assert any(read_words(c, system.package) in price for c in (cost, summed)), rule.id
    assert made > len(moves_of(system)) / 3


@pytest.fixture
def page():
    system = raid(
        "guided",
        MOVES,
        actions=lambda scene, who: [strike.invite(who=who), MOVES[1].invite(who=who)],
        prompts=lambda scene: [try_again.invite()] if scene.falls else [],
        next_move=lambda scene, made: try_again.invite() if scene.falls else None,
    )
    return Page(Game(system, [ADA, EVE, BANDIT]))


def test_who_acts_on_whom_and_the_price_stand_by_the_button(page):
    page.press("Strike", ".actions")
    assert page.text(".aim").startswith("Ada → Bandit") and page.text(".roll") == "Roll for Bandit"
    page.send({"do": ["panel", "change", "set", ["luck"]], "value": 2})
    assert page.text(".roll") == "Roll for Bandit 2 Luck"
    assert "Ada's edge is 4: Skill 2 + Luck 2." in page.text(".panel .reasons")


def test_the_panel_goes_on_to_what_comes_next_and_never_stays_on_what_is_over(page):
    page.press("Climb", ".actions")
    page.type("or type Ada's 1d6", "1")
    page.press("Roll")
    assert "Try again" in page.text(".panel h2")
    page.type("or type Ada's 1d6", "6")
    page.press("Roll")
    assert "Try again" not in page.text(".panel") and not page.part(".panel .warning")


def test_roll_is_not_lit_while_the_move_is_refused(page):
    page.press("Strike", ".actions")
    assert page.part(".roll.primary")
    page.surface.game.edit("Bandit", "health", 0)
    assert page.part(".panel .warning") and not page.part(".roll.primary")


def test_a_refusal_at_the_table_names_a_field_by_its_label():
    game = Game("dune")
    game.language = "fr"
    page = Page(game)
    page.send({"do": ["sheet", "change", "set", ["drives", "truth"]], "value": "99"})
    refusal = page.text(".sheet [role=alert]")
    assert "Vérité" in refusal and "truth" not in refusal and "drives" not in refusal


def test_the_tables_own_words_are_not_a_games():
    game = Game("dune")
    game.language = "fr"
    page = Page(game)
    page.press("Modifier", ".sheet")
    assert page.find("Terminé", ".sheet") and "Swordmaster" not in str(page.part(".sheet"))


@pytest.mark.parametrize("query", ["rename", "renommer"])
def test_search_finds_what_is_edited_on_a_sheet(query):
    page = Page(Game("dune"))
    page.search(query)
    assert page.find("Name", ".sheet")


def test_a_link_in_a_scene_being_written_follows_a_renaming():
    game = Game("dune")
    zones = [{"name": "Gate"}, {"name": "Hall", "column": 1, "next_to": ["Gate"]}]
    game.prepare(game.system.prepare("Yard", zones=zones))
    page = Page(game)
    page.press("Edit", ".view")
    page.send({"do": ["scenes", "change", "set", ["zones", 0, "name"]], "value": "Vault"})
    page.press("Keep the scene")
    page.press("Start")
    assert game.scene.zones[1].next_to == ("Vault",)


def test_whose_dice_they_are_survives_a_change_of_language():
    game = Game("dune")
    for code in ("en", "fr"):
        game.language = code
        entry = game.play("strike", who="Idris Varn", target="Captain Orsk", faces=[19] * 4)
        assert entry.line["throwers"][0] == "Captain Orsk"


def test_a_roll_against_someone_hidden_says_that_the_players_will_not_see_it(page):
    page.surface.game.hide("Bandit")
    page.press("Strike", ".actions")
    assert "Bandit is hidden" in page.text(".panel")
    page.press("Reveal", ".panel")
    assert "is hidden" not in page.text(".panel") and not page.surface.game.hidden


def test_the_keyboard_leaves_the_button_when_the_next_move_has_a_price():
    game = Game(
        raid("pricey", next_move=lambda scene, made: strike.invite(who="Ada", luck=1)),
        [ADA, BANDIT],
    )
    page = Page(game)
    page.search("climb")
    page.press("Roll")
    assert "1 Luck" in page.text(".roll") and page.reply["focus"] == "panel"


def test_a_table_that_is_opened_again_is_where_play_was(page):
    page.surface.game.play("climb", who="Ada", faces=[1])
    page.surface.game.note("Later")
    again = Page(page.surface.game)
    assert "Try again" in again.text(".panel h2") and "Still open Try again" in again.text(
        ".journal"
    )


@pytest.mark.parametrize("faces", [[1, 2, 2, 3, 6], [1, 2, 2, 5, 6]])
def test_whoever_only_chooses_is_not_shown_as_a_target(faces):
    game = alley()
    game.play("strike", who="Teich", target="Assassin", faces=faces)
    assert Page(game).text(".aim") == "Teich"


def test_a_prompt_for_someone_else_brings_their_sheet():
    system = raid("prompting", MOVES, prompts=lambda scene: [strike.invite("Hers", who="Eve")])
    page = Page(Game(system, [ADA, EVE, BANDIT]))
    page.surface.game.play("climb", who="Ada", faces=[6])
    page = Page(page.surface.game)
    assert "Ada" in page.text(".sheet h2")
    page.press("Hers")
    assert "Eve" in page.text(".sheet h2") and "Eve" in page.text(".panel h2")


def test_a_move_with_nothing_to_choose_opens_if_it_has_a_reminder():
    @rule
    def doze(scene: Camp) -> Turn[Camp]:
        """The watch sleeps."""
        asleep = scene.changed(alarm=1)
        return Turn(sure(None), lambda roll: asleep, reminders=[Reminder("Is anyone near?")])

    page = Page(Game(raid("dozing", [*MOVES, doze], prompts=lambda scene: [doze.invite()])))
    page.press("Doze", ".journal")
    assert "Is anyone near?" in page.text(".panel") and not page.surface.game.journal
