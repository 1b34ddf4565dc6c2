"""What the moves say, what their buttons name, and where the panel goes next."""

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.rules import Step, Tag
from rpgkit.systems import variations as v
from rpgkit.systems.variations.layout import SHEET
from rpgkit.views.story.journal import account_of, reasons_of
from tests.showing import Page
from tests.systems.variations.tables import armed, duel, hero, power, table

AT_BOB = {"who": "Ada", "target": "Bob"}
GUN = power("ranged_attack", 9, name="Gun")
COAT = power("defence", 3, name="Coat", active=True)


def two_sides(*powers, foe=(), others=()):
    return table(*others, armed(*powers), armed(*foe, name="Bob", hostile=True))


def why(entry):
    return [line.text for line in reasons_of(entry)]


def events(entry):
    return list(account_of(entry).events)


def test_a_blow_is_told_in_full_however_often_it_has_been_worked_out():
    game = two_sides(GUN, foe=[COAT])
    for _ in range(2):
        Step(game.scene, v.strike, AT_BOB).turn.chance.odds()
        assert why(game.play(v.strike, **AT_BOB, modifier=1, faces=[3, 4, 4, 4])) == [
            "Ada attacks with a Combat of 8: base 6 + Dexterity 2.",
            "Bob's dodge is 2: Dexterity 2.",
            "Ada hits on 7 or less: Combat 8 + modifier 1 − dodge 2.",
            "The damage level is 9: Gun 9.",
            "Bob's protection is 4: natural resistance 1 + Coat 3.",
            "Level 9 rolls 2D.",
            "The dice come to 7: a success.",
            "The damage that gets through is 4: 8 rolled − protection 4.",
            "It comes off Conscience, and divided by Vitality it fills 2 boxes.",
            "Bob is at 4 Conscience, of 8.",
        ]
        game.undo()


def test_the_players_get_their_own_terms_and_none_of_a_foes():
    game = two_sides(GUN, foe=[COAT])
    game.play(v.strike, **AT_BOB, faces=[2, 2, 4, 4])
    told = " ".join(why(list(players_journal(game.history))[-1]))
    assert "Gun 9" in told and "8 rolled − 4 that you cannot see" in told
    assert "Coat" not in told and "Bob's" not in told


def test_the_journal_tells_of_armour_turns_falls_and_deaths():
    game = two_sides(GUN, foe=[COAT])
    assert events(game.play(v.strike, **AT_BOB, faces=[2, 2, 1, 2])) == [
        "Bob's protection stops the blow."
    ]
    game.play(v.start_combat)
    assert "Bob goes down." in events(game.play(v.wound, who="Bob", lost=8))
    assert {"Turn 1 begins.", "Bob is back on their feet."} <= {*events(game.play(v.next_rank))}
    assert "Bob dies." in events(game.play(v.wound, who="Bob", boxes=12))


def test_time_tells_what_fades_even_for_someone_who_catches_up():
    drain = {"kind": "drain", "subject": "strength", "amount": -3}
    game = duel(conditions=[drain])
    assert events(game.play(v.wait, seconds=10)) == ["Ada is down 2 points in Strength."]
    game.play(v.rest, who="Bob")
    assert "Negative adjustment ends for Ada." in events(game.play(v.start_combat))


def test_a_blows_panel_names_its_price_and_what_each_side_risks():
    page = Page(two_sides(power("ranged_attack", 9, "tiring", "charges_2", name="Gun")))
    page.press("Attack someone", ".actions")
    assert "1 charge of Gun, 1 Conscience" in page.text(".roll")
    shown = Step(page.surface.game.scene, v.strike, AT_BOB, listening=True).turn.shows
    # Both hit on 6 or less. Bob's 8 Conscience go on 9 or more with two dice, and Ada's cannot.
    assert [(row[0], row[1].fraction * 36, row[3].fraction * 36**2) for row in shown.rows] == [
        ("Bob", 15, 15 * 10),
        ("Ada", 15, 0),
    ]


def test_enter_leads_through_a_fight_and_never_reaches_a_bystander():
    game = two_sides(power("aggravated_ranged_attack", 30), others=[hero("Cy")])
    made = [game.play(v.start_combat, cast=["Ada", "Bob"]).rule]
    for seed in range(60):
        offer = v.SYSTEM.next_move(game.scene, made[-1])
        made.append(game.play(offer.rule, seed=seed, **offer.arguments).rule)
        if not game.scene.combat:
            break
    assert made[1] is v.break_tie and v.strike in made and made[-1] is v.end_combat
    assert game["Cy"] == hero("Cy")


@pytest.mark.parametrize("made", [v.wound, v.strike, v.add_power, v.rest])
def test_no_harm_or_purchase_stays_open(made):
    assert v.SYSTEM.next_move(duel().scene, made).rule is v.attempt


def test_first_aid_is_offered_only_while_it_can_help():
    game = table(hero(skills=["medicine"]), hero("Bob", boxes=3))
    aid = v.SYSTEM.prompts(game.scene)[0]
    game.play(aid.rule, **aid.arguments, faces=[6, 6])
    assert aid.rule is v.give_first_aid
    assert [offer.rule for offer in v.SYSTEM.prompts(game.scene)] == [v.start_combat]


def test_the_builder_finds_skills_and_frameworks_and_warns_of_a_debt():
    fields = {entry.entry.kind: entry.field for entry in v.SYSTEM.catalogue()}
    assert (fields["stealth"], fields["synergy"]) == ("skills", "frameworks")
    items = [item for group in SHEET for item in group.items]
    [left] = [item for item in items if getattr(item, "label", "") == "Points left"]
    assert left.value(v.Character(name="Ada", powers=[("flight", 16)])) == Tag("−1", "bad")
    assert items[-1].name == "usages"


def test_cards_show_no_turn_for_the_dead_and_no_unhurt_for_the_bound():
    game = Game(v, [hero(conditions=[{"kind": "paralysis"}]), hero("Bob")])
    game.play(v.start_combat)
    game.play(v.wound, who="Bob", boxes=12)
    ada, bob = (v.SYSTEM.glance(game.scene, who) for who in game.scene.characters)
    assert [tag.text for tag in ada.tags] == ["Paralysis"] and ada.next and not bob.next


def test_the_ranks_stay_open_in_a_fight_of_six():
    game = table(*(hero(name) for name in "ABCDEF"))
    game.play(v.start_combat)
    page = Page(game).part()
    [ranks] = [found for found in page.select("table") if "[10]" in found.get_text()]
    assert not ranks.find_parent("details")
