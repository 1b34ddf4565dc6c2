"""What the table suggests next, and what it leaves to the game master."""

from collections.abc import Iterator
from typing import Any

from rpgkit.rules import Invitation, Reminder, Rule, names, translate
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.abilities import Wound
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import (
    actions,
    calling,
    critical,
    first_aid,
    foci,
    guards,
    knocks,
    ranks,
    rolls,
    ties,
)
from rpgkit.systems.variations.creation.purchases import bought, titles_of
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health.marks import pace_of
from rpgkit.systems.variations.powers import (
    aiming,
    areas,
    escapes,
    grants,
    movement,
    perception,
    switches,
    timers,
)
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.passing import is_far_gone, is_sinking
from rpgkit.systems.variations.turns import dead, paralysed


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """The table leaves out those that the character may not make just now."""
    now = values(who)
    moves: list[Rule[..., Any]] = [
        rolls.attempt,
        escapes.break_free if paralysed(who) or guards.cage_of(who) else actions.strike,
        *(aiming.use_power, areas.strike_many, switches.switch_power, movement.travel),
    ]
    others = [one for one in scene.characters if one.name != who.name]
    occasional: dict[Rule[..., Any], object] = {
        switches.limit_power: switches.graded(who),
        movement.move_mass: titles_of(who, "telekinesis"),
        foci.retrieve: foci.mislaid(who),
        grants.lend: grants.lendable(who),
        grants.take_back: any(p.granted_by == who.name for one in others for p in one.powers),
        foci.seize_focus: scene.combat and any(map(foci.foci_of, scene.opponents_of(who))),
        first_aid.give_first_aid: "medicine" in now.rolls,
    }
    moves += [move for move, has_a_use in occasional.items() if has_a_use]
    if scene.combat:
        moves += [
            ranks.recover,
            *([] if who.name in scene.combat.holding else [ranks.hold_action]),
            ranks.join_combat if who.name in scene.combat.outside else actions.take_action,
        ]
    else:
        moves += [rolls.oppose, perception.perceive, care.rest]
    roll, attack, *rest = (move.invite(who=who) for move in moves)
    return [roll, attack, *_as_a_holder(scene, who), *rest]


def _as_a_holder(scene: Scene, who: Character) -> Iterator[Invitation]:
    for item in escapes.concentrating_on(who):
        label = translate("Stop concentrating on {power}", power=item.title)
        yield escapes.stop_concentrating.invite(label, who=who, power=item.key)
    for name in escapes.minds_held(scene, who):
        yield escapes.let_go.invite(translate("Let go of {name}", name=name), who=who, target=name)


def scene_actions(scene: Scene) -> list[Invitation]:
    combat = scene.combat
    if not combat:
        return [ranks.start_combat.invite(), care.wait.invite(), care.wound.invite()]
    joining = [ranks.join_combat.invite()] if combat.outside else []
    return [ranks.next_rank.invite(), *joining, care.wound.invite(), ranks.end_combat.invite()]


def _offers_to(scene: Scene, who: Character) -> Iterator[Invitation]:
    name, now = who.name, values(who)
    if now.standing and (now.suffering("paralysis") or guards.cage_of(who)):
        yield escapes.break_free.invite(translate("{name} breaks free", name=name), who=who)
    elif now.standing:
        yield actions.strike.invite(translate("{name} attacks", name=name), who=who)
        yield ranks.hold_action.invite(translate("{name} holds", name=name), who=who)
    for key, item in bought(who).items() if now.standing else ():
        if item.power.kind == "defence" and not item.is_on and not calling.barred(scene, who, item):
            label = translate("{name} switches on {power}", name=name, power=item.title)
            yield switches.switch_power.invite(label, who=who, power=key)
    if who.consciousness_lost and pace_of(who) is Period.ACTION:
        yield ranks.recover.invite(translate("{name} recovers", name=name), who=who)


def _owed(scene: Scene) -> Iterator[Invitation]:
    """The rolls that earlier moves have left to make."""
    for blow in reversed(scene.knocks):
        label = translate("Knock {name} back", name=blow.who)
        yield knocks.knock_back.invite(label, blow=blow.who)
    for which, title in timers.ready_now(scene).items():
        yield timers.resolve_due.invite(title, which=which)
    for who in scene.characters:
        name, combat = who.name, scene.combat
        if escapes.rolls_due(scene, who) and not dead(who):
            yield escapes.resist.invite(translate("{name} resists", name=name), who=who)
        if who.care_rolls and not dead(who):
            label = translate("Keep {name} alive", name=name)
            yield first_aid.keep_alive.invite(label, patient=name)
        if combat and values(who).wound.state is Wound.CRITICAL and not who.coma:
            if name in combat.fading:
                yield critical.cling_on.invite(
                    translate("{name} fights off a coma", name=name), who=who
                )
            if name in combat.strained:
                yield critical.strain.invite(
                    translate("{name} strains a wound", name=name), who=who
                )


def _is_decided(scene: Scene) -> bool:
    """Whether a combat had two sides, and one of them has nobody left standing."""
    fighters = [who for who in scene.characters if scene.fights(who.name)]
    standing = {who.hostile for who in fighters if not scene.why_out(who)}
    return len({who.hostile for who in fighters}) > 1 and len(standing) < 2


def _first_aid(scene: Scene) -> Iterator[Invitation]:
    """For the party's wounded, while one of them can still help."""
    party = [who for who in scene.characters if not who.hostile and not dead(who)]
    for patient in filter(first_aid.can_be_helped, party):
        able = (who for who in party if values(who).standing and not paralysed(who))
        if values(patient).wound.state is Wound.CRITICAL:
            able = (who for who in list(able) if who is not patient)
        if medics := [who for who in able if "medicine" in values(who).rolls]:
            label = translate("First aid for {name}", name=patient.name)
            only = {} if medics[1:] else {"who": medics[0].name}
            yield first_aid.give_first_aid.invite(label, patient=patient.name, **only)


def next_move(scene: Scene, made: Rule[..., Any]) -> Invitation | None:
    """The rolls that are owed come first, then whoever is to act. Only a plain roll stays open,
    since Enter would deal a harm or make a purchase a second time."""
    if made in (rolls.attempt, rolls.oppose, perception.perceive):
        return None
    for offer in prompts(scene) if scene.combat else _owed(scene):
        # Neither is for Enter to decide: a held action waits for its moment, and a failure kills.
        is_held = scene.combat and offer.arguments.get("who") in scene.combat.holding
        if (
            not (is_held and offer.rule is actions.strike)
            and offer.rule is not first_aid.keep_alive
        ):
            return offer
    return rolls.attempt.invite()


def prompts(scene: Scene) -> list[Invitation]:
    offers, combat = list(_owed(scene)), scene.combat
    if not combat:
        if any(not due.ready for due in scene.due):
            offers.append(
                care.wait.invite(seconds=max(min(d.seconds for d in scene.due if not d.ready), 1))
            )
        return [*offers, *_first_aid(scene), ranks.start_combat.invite()]
    if _is_decided(scene):
        offers.append(ranks.end_combat.invite())
    if ties.tied(scene):
        offers.append(ties.break_tie.invite())
    present = names(scene.characters)
    for name in (name for name in combat.waiting if name in present):
        offers += _offers_to(scene, scene[name])
        if values(scene[name]).standing:
            break
    for name in (name for name in combat.holding if name in present):
        offers.append(actions.strike.invite(translate("{name} acts now", name=name), who=name))
    return [*offers, ranks.next_rank.invite()]


def reminders(scene: Scene) -> list[Reminder]:
    found = []
    for who in scene.characters:
        name, now = who.name, values(who)
        if dead(who):
            continue
        if who.knocked_back:
            text = translate("If {name} hits something, you set the harm.", name=name)
            found.append(Reminder(text, care.wound.invite(who=name, lost=1)))
        if who.last_wound:
            text = translate(
                "{name} took {boxes} boxes at once. As an option, 5 may kill and 10 do.",
                name=name,
                boxes=who.last_wound,
            )
            found.append(Reminder(text, care.fatal(who)))
        if now.wound.state is Wound.CRITICAL and not who.coma and not scene.combat:
            text = translate("{name} must roll against a coma on each turn.", name=name)
            found.append(Reminder(text, critical.cling_on.invite(who=name)))
        if who.care_rolls:
            text = translate(
                "Until {name} is stable, a failed daily Medicine roll kills.", name=name
            )
            found.append(Reminder(text, care.fatal(who)))
        if is_sinking(who):
            found.append(
                Reminder(
                    translate(
                        "{name} loses a point of Vitality each turn without first aid.", name=name
                    ),
                    None if scene.combat else care.wait.invite(seconds=10),
                )
            )
        elif is_far_gone(who):
            text = translate("{name} is so far gone that you decide when they recover.", name=name)
            found.append(
                Reminder(text, None if scene.combat else care.rest.invite(who=name, days=0))
            )
    return found
