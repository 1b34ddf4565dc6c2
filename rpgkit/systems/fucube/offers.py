"""What the table suggests next, and what it leaves to the game master."""

from collections.abc import Iterator
from typing import Any

from rpgkit.rules import Invitation, Reminder, Rule, translate
from rpgkit.systems.fucube import actions, aftermath, attacks, aura, experience, magic
from rpgkit.systems.fucube.advice import best_reroll, standing, turned_over
from rpgkit.systems.fucube.resolution import Answer, read_table
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene
from rpgkit.systems.fucube.spells import spell_duration

_AT_A_ROLL = (
    *(actions.attempt, actions.resist, actions.race_round),
    *(attacks.strike, attacks.shoot, attacks.brawl),
    *(magic.cast_spell, magic.release_spell, magic.write_spell),
    *(aftermath.pay_reroll, aftermath.take_consequence),
    *(aftermath.spend_combat_point, aftermath.forgo_points),
)
# A second Enter would pay, or harm, again.
_ONCE = (
    *(aura.lose_aura, aura.suffer, aura.force_fate, aura.start_session, magic.prepare_spell),
    *(experience.award_experience, experience.raise_asset, experience.raise_school),
    *(experience.raise_concept, experience.raise_aura, experience.improve_spell),
    experience.ease_weakness,
)


def _latest_first(scene: Scene) -> list[LastRoll]:
    return [roll for roll in reversed(scene.rolls) if roll.is_whole]


def _best_places(thrown: tuple[int, ...], modifier: int, scale: int) -> list[int]:
    """The dice to reroll for a yes or, given one, for the next better answer."""
    goal = max(standing(read_table(thrown, modifier, scale)) + 1, Answer.YES_BUT.rank)
    again = list(best_reroll(thrown, modifier, scale, goal)[2])
    places = []
    for place, face in enumerate(thrown, 1):
        if face in again:
            again.remove(face)
            places.append(place)
    return places


def _offer(move: Rule[..., Any], roll: LastRoll, **arguments: Any) -> Invitation:
    """A roll stays on the table while others play, so what follows from it says whose it is."""
    return move.invite(f"{move.title} · {roll.who}", roll=roll.who, **arguments)


def _points(scene: Scene, roll: LastRoll) -> Iterator[Invitation]:
    def offer(label: str, **arguments: Any) -> Invitation:
        if roll is not scene.last_roll:
            label += " · " + translate("{name}'s roll", name=roll.who)
        return aftermath.spend_combat_point.invite(label, roll=roll.who, **arguments)

    for name in scene.ailing_winners(roll):
        worst = max(scene[name].conditions, key=lambda condition: condition.value)
        label = translate("A combat point to ease {name}", name=name)
        yield offer(label, who=name, loss=aftermath.Loss.RELIEF, condition=worst.name)
    for name in scene.standing_losers(roll):
        yield offer(translate("A combat point on {name}", name=name), who=name)


def _rerolls(scene: Scene, roll: LastRoll) -> Iterator[Invitation]:
    """The reroll of the roller or else of a friend and, after a yes, that of a defender."""
    thrown, modifier, scale = roll.thrown, roll.modifier, roll.scale
    able = [name for name in roll.people if scene[name].aura > 0]
    able.sort(key=lambda name: (name != roll.who, -scene[name].aura, name))
    ours = [name for name in able if name not in roll.defenders]
    theirs = [name for name in able if name in roll.defenders and roll.result.yes]
    for payers, seen in (
        (ours, (thrown, modifier, scale)),
        (theirs, (turned_over(thrown), -modifier, -scale)),
    ):
        if not payers or not (places := _best_places(*seen)):
            continue
        if (payer := payers[0]) == roll.who:
            yield _offer(aftermath.pay_reroll, roll, dice=places)
        elif roll is next(part for part in _latest_first(scene) if payer in part.people):
            label = translate("{name} pays to reroll {roller}'s dice", name=payer, roller=roll.who)
            yield aftermath.pay_reroll.invite(label, roll=roll.who, dice=places, paid_by=payer)


def prompts(scene: Scene) -> list[Invitation]:
    offers = [
        aura.cheat_fate.invite(translate("Save {name}", name=who.name), who=who)
        for who in scene.characters
        if who.aura < 0 and not who.minion
    ]
    for roll in _latest_first(scene):
        stands = not scene.why_out(scene[roll.who])
        if stands and not aftermath.why_no_reroll(scene, roll):
            offers += _rerolls(scene, roll)
        if scene.points_at_stake(roll):
            offers += _points(scene, roll)
        if stands and not magic.why_not_written(scene, roll):
            offers.append(_offer(magic.write_spell, roll))
    return offers


def next_move(scene: Scene, made: Rule[..., Any]) -> Invitation | None:
    """A fresh panel after each roll, so that nothing is bought twice. Combat points come first,
    whoever lost: their button has a price, so a stray Enter does not cost a player their reroll."""
    roll = scene.last_roll
    if made is actions.start_race:
        return actions.race_round.invite()
    if made in _ONCE:
        return actions.attempt.invite()
    if made not in _AT_A_ROLL or not roll:
        return None
    losers = scene.standing_losers(roll) if scene.points_at_stake(roll) else []
    if losers:
        first = min(losers, key=lambda name: scene[name].aura < 0)
        return aftermath.spend_combat_point.invite(roll=roll.who, who=first)
    who = scene[roll.who]
    if scene.why_out(who):
        standing = [name for name in roll.defenders if not scene.why_out(scene[name])]
        return actions.attempt.invite(who=standing[0]) if standing else None
    if roll.purpose is Purpose.RACE and scene.race and not scene.race.score.winner(scene.race.goal):
        return actions.race_round.invite(who=who.name)
    if any(foe.name == roll.target and foe.aura >= 0 for foe in scene.opponents_of(who)):
        in_hand = {weapon.ranged for weapon in who.weapons if weapon.drawn}
        shoots = made is attacks.shoot or (made is not attacks.strike and in_hand == {True})
        return (attacks.shoot if shoots else attacks.strike).invite(
            who=who.name, target=roll.target
        )
    return actions.attempt.invite(who=who.name)


def _calls(scene: Scene, roll: LastRoll) -> Iterator[Reminder]:
    """What an answer leaves to the game master."""
    pay, name = aftermath.take_consequence, roll.who
    if roll.purpose is Purpose.ATTACK and roll.loser_chooses and scene.points_at_stake(roll):
        yield Reminder(
            translate("{name} rolled a “but”: the loser chooses what the point takes.", name=name)
        )
    if roll.has_consequence and roll.result.yes and roll.purpose is not Purpose.SPELL:
        text = translate("The “but” has a cost for {name}, which may be a condition.", name=name)
        yield Reminder(text, pay.invite(roll=name, condition=translate("Shaken")))
    elif roll.has_consequence and roll.purpose is Purpose.ACTION:
        text = translate("If much was at stake, {name} loses 1 Aura.", name=name)
        yield Reminder(text, pay.invite(roll=name))
    elif roll.has_consequence and roll.purpose is Purpose.HAZARD:
        text = translate("The hazard may leave {name} with a condition.", name=name)
        yield Reminder(text, pay.invite(roll=name, condition=translate("Hurt")))
    elif roll.has_consequence:
        text = translate("The spell is one step weaker, or {name} takes a condition.", name=name)
        yield Reminder(text, pay.invite(roll=name, condition=translate("Drained")))
    if not roll.spell or roll is not scene.last_roll:
        return
    if roll.result.answer is Answer.YES_AND and not roll.points_spent:
        offer = aftermath.forgo_points.invite(roll=name) if scene.points_at_stake(roll) else None
        text = translate(
            "{name}'s spell may be one step better, in place of its points.", name=name
        )
        yield Reminder(text, offer)
    if roll.result.yes and not roll.closed:
        offer = spell_duration.invite(duration=roll.spell.duration)
        yield Reminder(translate("If {name}'s spell lasts, a die says how long.", name=name), offer)


def reminders(scene: Scene) -> list[Reminder]:
    unfinished = [
        Reminder(
            translate("Once {name} has a concept and assets, set their Aura.", name=who.name),
            aura.create_character.invite(who=who),
        )
        for who in scene.characters
        if not who.created
    ]
    return [*unfinished, *(call for roll in _latest_first(scene) for call in _calls(scene, roll))]
