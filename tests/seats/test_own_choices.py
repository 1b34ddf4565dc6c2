"""A phone offers its player what is theirs."""

from rpgkit.systems import galactique, variations
from rpgkit.systems.galactique.terms import Weapon
from tests.seats.phones import table_of
from tests.showing import Page


def test_a_player_shoots_with_what_they_carry():
    game, [hero, *_] = table_of("galactique")
    game.edit(hero, "weapon", "pistol")
    game.edit(hero, "items", [{"name": "Spare", "weapon": "laser"}])
    phone = Page(game.seat(hero))
    phone.press(galactique.shoot.title)
    offered = phone.text("[aria-label=Weapon]")
    assert {w for w in Weapon if w.label in offered} == {Weapon.PISTOL, Weapon.LASER}
    game.play(galactique.shoot, who=hero, weapon="needler", seed=1)
    assert game.journal[-1].arguments["weapon"] == Weapon.NEEDLER


def test_a_player_can_hold_their_action_before_the_next_rank():
    game, heroes = table_of("variations")
    game.play(variations.start_combat)
    while not (waiting := [name for name in game.scene.combat.waiting if name in heroes]):
        game.play(variations.next_rank)
    phone = Page(game.seat(waiting[-1]))
    phone.press(variations.hold_action.title)
    phone.press("Propose")
    game.proposals[0].approve()
    assert waiting[-1] in game.scene.combat.holding
