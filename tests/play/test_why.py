"""Reasons and events: stored with the move, read in either language, and told to who may know."""

import json

import pytest

from rpgkit import Game, RpgkitError, die, rule
from rpgkit.chance import remembered
from rpgkit.language import speaking, translate
from rpgkit.play.moves.sayings import reasons_among
from rpgkit.play.secrets.players import players_journal
from rpgkit.rules import Turn, event, phrase, quietly, reason
from rpgkit.rules.values.telling import hearing
from rpgkit.systems import dune
from rpgkit.views import recap
from rpgkit.views.rulebook.why import read_words
from rpgkit.views.story.journal import account_of, reasons_of
from tests.outside_table import ADA, BANDIT, CHIEF, EVE, RAID, Camp, Raider, raid, strike
from tests.showing import Page, markup, text

HIT = [1, 6]


def why(entry):
    return [line.text for line in reasons_of(entry)]


def theirs(game):
    return players_journal(game.history)[-1]


@pytest.fixture
def game():
    return Game(RAID, [ADA, EVE, BANDIT])


def test_a_result_opens_into_how_it_came_about(game):
    entry = game.play(strike, who="Ada", luck=1, guard=2, helpers=["Eve"], faces=HIT)
    assert why(entry) == [
        "Ada's edge is 4: Skill 2 + Luck 1 + 1 helper.",
        "The defence adds 2: Guard 2.",
        "It costs 1 Luck.",
        "Bandit has 2 left: 3 − 1.",
    ]
    assert "Why?" in markup(entry) and "Skill 2" in markup(entry) and "Skill 2" in text(entry.why())


def test_it_stays_true_when_the_rule_is_later_corrected(game, monkeypatch):
    said = why(game.play(strike, who="Ada", faces=HIT))
    monkeypatch.setattr(strike, "_body", None)
    again = Game(RAID)
    again.replace_with(game.to_bytes())
    assert why(again.journal[-1]) == said != []


def test_players_get_their_own_terms_and_none_from_a_strangers_sheet(game):
    game.play(strike, who="Ada", guard=2, modifier=1, faces=HIT)
    assert why(theirs(game))[:2] == [
        "Ada's edge is 2: Skill 2.",
        "The defence adds 3: Ground 1 + 2 that you cannot see.",
    ]
    game.play(strike, who="Bandit", target="Ada", faces=HIT)
    assert "edge" in str(why(game.journal[-1])) and "edge" not in str(why(theirs(game)))


def test_what_someone_hidden_does_has_its_event_and_no_reason(game):
    game.add(CHIEF, secret=True)
    game.edit("Eve", "health", 1)
    game.play(strike, who="Chief", target="Eve", faces=HIT)
    assert (account_of(theirs(game)).events, why(theirs(game))) == (["Eve goes down."], [])
    game.edit("Chief", "health", 1)
    game.play(strike, who="Ada", target="Chief", faces=HIT)
    assert "Chief goes down." in recap(game, secrets=True) and "Chief" not in recap(game)


def test_a_secret_name_is_in_no_reason_or_event(game):
    game.edit("Bandit", "health", 1)
    game.edit("Bandit", "name", "Duke", secret=True)
    game.play(strike, who="Ada", faces=HIT)
    assert "Bandit has 0 left: 1 − 1." in why(theirs(game))
    assert "Duke" not in json.dumps(theirs(game).line) and "Bandit goes down" in recap(game)


def test_a_reason_that_rests_on_a_secret_is_neither_told_nor_falsified():
    @rule
    def leap(scene: Camp, who: Raider) -> Turn[Camp]:
        """A leap."""
        reach = reason("Reach {total}", (phrase("Skill"), who.skill), of=who)
        wind = reason("Wind {total}", (phrase("Alarm"), scene.alarm + 1), of=())
        return Turn(die(6) + reach > wind, lambda _: scene)

    game = Game(raid("leaping", [leap]))
    game.edit("Ada", "skill", 3, secret=True)
    game.play(leap, who="Ada", faces=[4])
    assert why(game.journal[-1]) == ["Reach 3: Skill 3.", "Wind 1: Alarm 1."]
    assert why(theirs(game)) == ["Wind 1: Alarm 1."]


def test_only_what_happened_is_said_and_a_cache_swallows_nothing():
    @remembered
    def bonus(skill):
        return reason("Bonus {total}", ("", skill), ("", 5), at_most=4)

    @rule
    def toss(scene: Camp, who: Raider) -> Turn[Camp]:
        """A toss."""
        with quietly():
            bonus(0)
        added = bonus(who.skill)
        throw = die(6).map(lambda face: reason("Total {total}", ("", face), ("", added)))
        throw.odds()
        return Turn(throw, lambda _: scene)

    game = Game(raid("tossing", [toss]))
    for _ in range(2):
        said = why(game.play(toss, who="Ada", faces=[3]))
        assert said == ["Bonus 4: 2 + 5 − 3 past the most, 4.", "Total 7: 3 + 4."]


def test_a_template_from_a_file_is_only_text(game):
    game.play(strike, who="Ada", faces=HIT)
    data = game.to_bytes().replace(b"{name}'s edge", b"{name.__class__} <b>{0}")
    again = Game(RAID)
    again.replace_with(data)
    assert why(again.journal[-1])[0].startswith("{name.__class__} <b>{0} is 2")
    assert "<b>{0}" not in markup(again.journal[-1].why())
    with pytest.raises(RpgkitError, match="line 2"):
        Game(RAID).replace_with(data.replace(b'"says"', b'"sings"'))


def test_the_recap_says_who_won_and_the_players_count_only_whom_they_see():
    game = Game(dune, [dune.SYSTEM.ready_made[0]])
    minor = next(who for who in dune.SYSTEM.opponents if who.stature == "minor")
    game.add(minor, count=1)
    game.add(minor, secret=True, count=1)
    game.play(dune.strike, who="Idris Varn", target=f"{minor.name} 1", faces=[19, 19, 1, 1])
    assert "The party wins" in recap(game) and "The party wins" not in recap(game, secrets=True)
    game.edit(f"{minor.name} 2", "defeated", True)
    assert recap(game, secrets=True).count("The party wins") == recap(game).count("wins") == 1


def test_at_the_table_the_changes_fold_under_why_and_each_line_leads_to_its_rule(game):
    game.edit("Bandit", "health", 1)
    game.play(strike, who="Ada", faces=HIT)
    page = Page(game)
    assert "Bandit goes down." in page.text(".latest") and "1 → 0" not in page.text(".latest")
    page.press("Why?", ".latest")
    assert "Skill 2" in page.text(".latest") and "1 → 0" in page.text(".latest")
    page.press("Read the rule · Strike", ".latest")
    assert "The target throws a d6 first" in page.text(".view")


def test_a_foe_who_is_down_in_secret_gives_no_victory_until_that_is_revealed():
    minor = next(who for who in dune.SYSTEM.opponents if who.stature == "minor")
    game = Game(dune, [dune.SYSTEM.ready_made[0], *(minor.changed(name=name) for name in "AB")])
    game.edit("B", "defeated", True, secret=True)
    game.play(dune.strike, who="Idris Varn", target="A", faces=[19, 19, 1, 1])
    assert "wins" not in recap(game) and "The party wins" in recap(game, secrets=True)
    game.reveal()
    assert recap(game).count("The party wins") == 1


@pytest.mark.parametrize("hidden", [False, True])
def test_an_event_gives_no_figure_that_is_withheld(hidden):
    @rule
    def trip(scene: Camp, who: Raider, target: Raider) -> Camp:
        """A fall."""
        event("{name} trips.", name=target)
        event("{name} has {n} health left.", name=target, n=target.health - 1)
        event("{name} has {n} luck left.", name=target, n=target.luck)
        return scene.having(target.changed(health=target.health - 1))

    game = Game(raid("tripping", [trip]), [ADA])
    game.add(BANDIT, secret=hidden)
    game.edit("Ada", "luck", 7, secret=True)
    entry = game.play(trip, who="Bandit", target="Ada")
    assert "Ada has 7 luck left." in account_of(entry).events
    assert account_of(theirs(game)).events == ["Ada trips.", "Ada has 2 health left."]


def test_a_stranger_who_leaves_keeps_their_sheet_to_themselves():
    @rule
    def flee(scene: Camp, who: Raider) -> Camp:
        """They are gone."""
        reason("Speed {total}", (phrase("Skill"), who.skill), (phrase("Slope"), 0.5), of=who)
        return scene.changed(characters=[c for c in scene.characters if c.name != who.name])

    game = Game(raid("fleeing", [flee]), [ADA, BANDIT])
    assert why(game.play(flee, who="Bandit")) != why(theirs(game)) == []
    assert why(game.play(flee, who="Ada")) == why(theirs(game)) != []


def test_an_entry_and_luck_speak_their_games_language():
    game = Game(dune)
    entry = game.play(dune.attempt, who="Captain Orsk", faces=[2, 19])
    game.language = "fr"
    assert "Capitaine Orsk" in text(entry.why()) and "| Capitaine Orsk |" in recap(game)


def test_two_equal_throws_are_both_told():
    with hearing("", heard := []):
        for _ in range(2):
            reason("Ada needs 4.")
            reason("The die shows 5.", each_time=True)
    told = [saying.words.template for saying in reasons_among(heard)]
    assert told == ["Ada needs 4.", "The die shows 5.", "The die shows 5."]


def test_french_elides_before_a_name_that_starts_with_a_vowel():
    stored = {"says": "{asset} is no defence of {name}.", "values": {"asset": "X", "name": "Ada"}}
    with speaking("fr", "rpgkit.systems.dune"):
        assert read_words(stored, "rpgkit.systems.dune") == "X n'est pas une défense d'Ada."
        assert translate(stored["says"], asset="X", name="Émile").endswith("défense d'Émile.")
        assert translate(stored["says"], asset="X", name="Lio").endswith("défense de Lio.")
        assert translate(stored["says"], asset="X", name=" Ada").endswith("défense de  Ada.")
