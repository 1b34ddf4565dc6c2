"""What the panel goes on to once a move is made."""

from typing import Any

from rpgkit.rules import Invitation, Rule, Side
from rpgkit.systems.galactique import actions, exploring, talents
from rpgkit.systems.galactique.ageing import SEQUENCE
from rpgkit.systems.galactique.character import Character, is_beaten, is_down, metres_between
from rpgkit.systems.galactique.combat import blows, firing, hazards, healing, holds, manoeuvres
from rpgkit.systems.galactique.combat.order import (
    first_to_act,
    foe_has_just_fallen,
    was_struck_first,
)
from rpgkit.systems.galactique.equipment import driving, repairs
from rpgkit.systems.galactique.psi import priests
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Skill
from rpgkit.systems.galactique.trade import dealing, voyages
from rpgkit.systems.galactique.turns import in_thrall, surrounded, too_far, unready
from rpgkit.systems.galactique.verbal import arguing

_FIGHTING = {
    move.name
    for move in (
        *(blows.fight, blows.strike, firing.shoot, firing.exchange_fire),
        *(holds.grab, holds.strangle, holds.struggle, holds.let_go),
        *(manoeuvres.close_in, manoeuvres.back_off, manoeuvres.draw_weapon, manoeuvres.pass_turn),
    )
}
_PRICING = {move.name for move in (dealing.ask_price, dealing.offer_lot, dealing.shop)}
_HAGGLING = {move.name for move in (dealing.bargain, dealing.offer_bribe)}
_SEARCHING = {move.name for move in (voyages.travel, dealing.survey_market)}
# These would hurt, spend or pass time again if their panel stayed for one more Enter.
_ONCE = {
    move.name
    for move in (
        *(hazards.wound, hazards.take_fall, hazards.throw_grenade, hazards.catch_blast),
        *(healing.convalesce, healing.risk_infection, healing.sleep, healing.pass_hours),
        *(manoeuvres.give_up, manoeuvres.pass_sequences, arguing.reflect),
        *(repairs.check_up, repairs.mend, repairs.buy_spares, repairs.hire_workshop),
        *(repairs.damage_item, repairs.salvage, repairs.convert),
        *(priests.use_psi, priests.train_psi, talents.give_order, talents.hypnotise),
        *(talents.study_language, talents.try_loyalty, driving.take_the_wheel),
        *(dealing.close_deal, dealing.walk_away, voyages.hide_lot),
        *(exploring.chart_sector, exploring.change_world),
    )
}


def next_move(scene: Scene, made: Rule[..., Any]) -> Invitation | None:
    if made.name not in _FIGHTING | _SEARCHING | _PRICING | _HAGGLING | _ONCE:
        return None
    offer = None
    if made.name in _FIGHTING:
        offer = _next_to_fight(scene)
    elif made.name in _SEARCHING:
        offer = _next_in_the_market(scene)
    elif made.name in _PRICING | _HAGGLING and (deal := scene.deal):
        # A second try could lose what the first has won, so it is never the one in waiting.
        if not (deal.firm or deal.retries):
            offer = dealing.bargain.invite(deal=deal.who)
        elif deal.selling or deal.credits <= scene[deal.who].credits:
            offer = dealing.close_deal.invite(deal=deal.who)
    return offer or actions.use_skill.invite()


def _next_in_the_market(scene: Scene) -> Invitation | None:
    """Whoever has cargo offers it once the market is known. Else the best merchant goes on."""
    party = [
        who
        for who in scene.characters
        if who.allegiance is Side.PARTY and not (is_down(who) or who.days_in_prison)
    ]
    if not (party and scene.visit):
        return None
    party.sort(key=lambda who: (-who.levels.get(Skill.VALUATION, -1), who.name))
    if dealing.surveys_left(scene, party[0]):
        return dealing.survey_market.invite(who=party[0].name)
    if not scene.visit.on_sale:
        return None
    if seller := next((who for who in party if who.cargo), None):
        return dealing.offer_lot.invite(who=seller.name)
    return dealing.ask_price.invite(who=party[0].name)


def _foe_of(scene: Scene, who: Character) -> Character | None:
    """The standing foe whom they face, or else the nearest."""
    faced = scene.faced_by(who.name)
    foes = [
        foe for foe in scene.opponents_of(who) if not (is_beaten(foe) or in_thrall(scene, who, foe))
    ]
    return min(
        foes, key=lambda foe: (foe.name != faced, metres_between(who, foe), foe.name), default=None
    )


def _ready(scene: Scene) -> list[str]:
    """Those who can still attack in this sequence."""
    return [
        who.name
        for who in scene.characters
        if not (
            is_beaten(who) or who.name in scene.sequence.acted or scene.is_concentrating(who.name)
        )
        and (foe := _foe_of(scene, who))
        and (too_far(who, foe) or not was_struck_first(scene, who.name, foe.name))
    ]


def _next_to_fight(scene: Scene) -> Invitation | None:
    """The turn of whoever has yet to act, or else of the first in the next sequence."""
    if scene.sequence.began is None:
        return None
    if not _ready(scene):
        scene = scene.passing(SEQUENCE)
    if not (name := first_to_act(scene, among=_ready(scene))):
        return None
    who = scene[name]
    if not (foe := _foe_of(scene, who)):
        return None
    # An exchange is the turn of both, and a player chooses their own stance.
    is_free = foe.name in _ready(scene) and not unready(foe)
    if is_free and (unready(who) or foe.allegiance is Side.PARTY):
        who, foe = foe, who
    if who.held_by:
        return holds.struggle.invite(who=who.name)
    is_near = not too_far(who, foe)
    if unready(who) or foe_has_just_fallen(scene, who) or (is_near and surrounded(scene, who, foe)):
        return manoeuvres.pass_turn.invite(who=who.name)
    if foe.held_by == who.name:  # Whether to squeeze, strike or let go is for them to say.
        return None
    return (blows.fight if is_near else firing.exchange_fire).invite(who=who.name, target=foe.name)
