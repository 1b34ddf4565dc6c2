"""The moves that the table offers just now."""

from typing import Any

from rpgkit.rules import (
    MINUTE,
    Invitation,
    Reminder,
    Rule,
    Side,
    translate,
)
from rpgkit.systems.galactique import actions, exploring, newcomers, talents
from rpgkit.systems.galactique.ageing import PASSING
from rpgkit.systems.galactique.character import (
    Character,
    is_down,
)
from rpgkit.systems.galactique.combat import (
    blows,
    firing,
    hazards,
    healing,
    holds,
    manoeuvres,
)
from rpgkit.systems.galactique.combat.firing import gun_of
from rpgkit.systems.galactique.combat.order import foe_has_just_fallen, has_yet_to_act
from rpgkit.systems.galactique.equipment import repairs
from rpgkit.systems.galactique.gear import Duty
from rpgkit.systems.galactique.psi import priests
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.trade import dealing, voyages
from rpgkit.systems.galactique.trade.dealing import surveys_left
from rpgkit.systems.galactique.turns import at_hand, dead, too_far
from rpgkit.systems.galactique.verbal import arguing
from rpgkit.systems.galactique.world_building.planets import Life


def _in_a_fight(scene: Scene, who: Character) -> list[Rule[..., Any]]:
    if who.held_by:
        return [holds.struggle, manoeuvres.give_up]
    if any(other.held_by == who.name for other in scene.characters):
        return [holds.strangle, blows.strike, holds.let_go]
    foes = scene.opponents_of(who)
    moves: list[Rule[..., Any]] = []
    if any(not too_far(who, foe) for foe in foes):
        moves += [blows.fight, blows.strike, holds.grab]
    if any(too_far(who, foe) for foe in foes):
        moves.append(firing.exchange_fire)
    if any(not at_hand(who, foe) for foe in foes):
        moves.append(manoeuvres.close_in)
    if gun_of(who):
        moves.append(firing.shoot)
    if scene.sequence.began is not None:
        moves += [manoeuvres.back_off, manoeuvres.pass_turn, manoeuvres.give_up]
    return [*moves, manoeuvres.draw_weapon] if foes else moves


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """The table leaves out those that the character may not make just now."""
    under_attack = scene.sequence.began is not None and scene.opponents_of(who)
    market = None if under_attack or who.hostile else scene.visit
    if_it_applies: list[tuple[object, Rule[..., Any]]] = [
        (market and surveys_left(scene, who), dealing.survey_market),
        (market and market.on_sale, dealing.ask_price),
        (market and who.cargo, dealing.offer_lot),
        (scene.visit and any(lot.duty is Duty.OWED for lot in who.cargo), voyages.hide_lot),
        (who.days_in_prison, dealing.offer_bribe),
        (who.damage, healing.convalesce),
        (who.influence_lost, arguing.reflect),
        (who.items[1:] and any(item.damage for item in who.items), repairs.salvage),
    ]
    moves = [
        actions.use_skill,
        *_in_a_fight(scene, who),
        arguing.argue,
        actions.evade,
        priests.use_psi,
        *(move for applies, move in if_it_applies if applies),
    ]
    return [move.invite(who=who) for move in moves]


def _in_the_blast(scene: Scene) -> list[str]:
    return sorted(
        who.name
        for who in scene.characters
        if (blast := scene.blast_on(who)) and blast.reaches(who) and not dead(who)
    )


def _foes_to_face(scene: Scene) -> list[Invitation]:
    """One of the party who is outnumbered, and has not missed, says whom they face next."""
    party = (who for who in scene.characters if who.allegiance is Side.PARTY)
    return [
        blows.fight.invite(
            translate("{who} faces {name} next", who=who.name, name=foe.name),
            who=who.name,
            target=foe.name,
        )
        for who in sorted(party, key=lambda who: who.name)
        if who.name in scene.sequence.acted and len(foes := blows.next_foes(scene, who)) > 1
        for foe in foes
    ]


def prompts(scene: Scene) -> list[Invitation]:
    offers = _foes_to_face(scene)
    if deal := scene.deal:
        offers += [] if deal.firm else [dealing.bargain.invite()]
        offers += [dealing.close_deal.invite(), dealing.walk_away.invite()]
    offers += [hazards.catch_blast.invite(who=name) for name in _in_the_blast(scene)[:1]]
    all_acted = scene.sequence.acted and not any(has_yet_to_act(scene, c) for c in scene.characters)
    if all_acted or any(who.condition in PASSING for who in scene.characters):
        offers.append(manoeuvres.pass_sequences.invite())
    if any(who.will_spent for who in scene.characters):
        offers.append(healing.sleep.invite())
    if scene.sector and scene.sector.worlds and not scene.world:
        offers.append(voyages.travel.invite())
    return offers


def scene_actions(scene: Scene) -> list[Invitation]:
    """The moves that belong to nobody's sheet."""
    moves: list[Rule[..., Any]] = []
    if not scene.sector:
        moves.append(exploring.chart_sector)
    elif worlds := scene.sector.worlds:
        moves += [voyages.travel] if any(world is not scene.world for world in worlds) else []
        moves.append(exploring.describe_world)
    if len({who.hostile for who in scene.characters if not is_down(who)}) > 1:
        moves.append(manoeuvres.stand_apart)
    moves += [manoeuvres.pass_sequences, healing.pass_hours, healing.sleep, actions.end_scene]
    if any(who.allegiance is Side.NEITHER for who in scene.characters):
        moves.append(talents.try_loyalty)
    if world := scene.world:
        moves += [] if world.life is Life.NONE else [newcomers.add_animal]
        moves += [newcomers.add_alien] if world.has_aliens else []
    if not any(who.skills for who in scene.characters):
        moves.append(newcomers.add_quick_character)
    return [move.invite() for move in moves]


def reminders(scene: Scene) -> list[Reminder]:
    found = []
    for who in scene.characters:
        if who.obeys:
            pair, minutes = {"name": who.name, "other": who.obeys}, -(-who.timers.order // MINUTE)
            text = (
                translate("{name} obeys {other} for {minutes} min more.", minutes=minutes, **pair)
                if minutes
                else translate("{name} obeys {other}.", **pair)
            )
            found.append(Reminder(text, actions.break_control.invite(who=who.name)))
        if foe_has_just_fallen(scene, who) and scene.opponents_of(who):
            text = translate(
                "If {name} was attacking {other}, they cannot change target in this sequence.",
                name=who.name,
                other=scene.faced_by(who.name),
            )
            found.append(Reminder(text, manoeuvres.pass_turn.invite(who=who.name)))
        if days := who.days_in_prison:
            text = translate("{name} has {days} days to serve.", name=who.name, days=days)
            found.append(Reminder(text, voyages.leave_prison.invite(who=who.name)))
    return found
