"""The moves of a verbal duel."""

from fractions import Fraction
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Default,
    Guide,
    Label,
    Private,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Side,
    Turn,
    Unless,
    event,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.ageing import APART, SECONDS, THOUGHT, duration
from rpgkit.systems.galactique.calls import EVADED, Evasion, mercy
from rpgkit.systems.galactique.character import Character, is_down, is_won_over
from rpgkit.systems.galactique.combat.blows import keeps_concentrating
from rpgkit.systems.galactique.combat.bouts import (
    Bout,
    Fighter,
    MyPolicy,
    Policy,
    TheirPolicy,
    bout,
    players_choice,
)
from rpgkit.systems.galactique.combat.close import Standoff
from rpgkit.systems.galactique.combat.efforts import MIX, Declare, Efforts, declaring, most_telling
from rpgkit.systems.galactique.combat.healing import SomeHours, each, lasting
from rpgkit.systems.galactique.combat.stances import USES, Approach
from rpgkit.systems.galactique.owners import GAME_MASTERS, SEALED, THEIRS, THEIRS_SEALED, Bonus
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Characteristic,
    Precision,
    average,
    dice_for,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import STANDOFF
from rpgkit.systems.galactique.sway import FULL_MIND, emancipation, influence
from rpgkit.systems.galactique.terms import Attitude, Sway
from rpgkit.systems.galactique.turns import Alert, Listener, Living, won_over
from rpgkit.systems.galactique.verbal.arguments import (
    ARGUMENT_RULINGS,
    Eloquent,
    Hearers,
    Relation,
    crowd,
    speech,
)

MOOD = Ruling(
    "Unless the game master sets it, the relation is hostile with someone who bears a grudge, or "
    "with a foe once a fight has begun. Else a local feels as their world does, and a foe is "
    "neutral at best."
)
SPEECH = Ruling("Words take no turn in a fight: the game master says how many fit in a sequence.")
GROUP = Ruling(
    "A group is all who can listen on one side. For a crowd, the sheet whose mind is nearest the "
    "average speaks for all."
)
FREE_WILL = Ruling(
    "Anyone may argue with a player's character, but the player may refuse to hear it: then "
    "nothing is rolled."
)


def _can_argue(who: Character) -> bool:
    left = who.mental_resistance - who.influence_lost
    return left > 0 and who.sway is not Sway.SUBJUGATED and not who.reeling


IF_THEY_REPLY = Guide(
    label=lambda scene, target, answer: _can_argue(scene[target]) and not answer.refuses
)


class Reply(Record):
    their_precision: Annotated[
        Precision, Label("Their precision", own="Your precision"), IF_THEY_REPLY
    ] = Precision.VAGUE
    their_modifier: Bonus = 0
    their_policy: TheirPolicy = Policy.EQUILIBRIUM
    refuses: Annotated[bool, Label("Their player refuses", own="You refuse to listen")] = False


class Delivery(Record):
    eloquent: Annotated[Eloquent, GAME_MASTERS] = False
    modifier: Bonus = 0
    policy: MyPolicy = None
    standoff: Annotated[Standoff, GAME_MASTERS] = False


USUAL_REPLY, USUAL_DELIVERY = Reply(), Delivery()
TableDelivery = Annotated[Delivery, Default(lambda: Delivery(standoff=STANDOFF.value))]


def talking(who: Character, dice: int, modifier: int = 0) -> Efforts:
    """Their seduction, faith and logic."""
    return tuple(speech(a, who.score(USES[a]) + who.level(a) + modifier, dice) for a in Approach)


def best_talking(who: Character, relation: Attitude, precision: Precision | None) -> Efforts:
    precisions = [precision] if precision else list(Precision)
    return most_telling(talking(who, 1), tuple(dice_for(relation, chosen) for chosen in precisions))


def swayed(who: Character, points: int) -> Character:
    """The character after an argument. One of a third or more leaves no answer to the next."""
    sway, lost = influence(points, who.mental_resistance, who.influence_lost)
    deepest = max(sway, who.sway, key=lambda state: state.rank)
    after: Character = who.changed(influence_lost=lost, sway=deepest, reeling=sway is not Sway.FREE)
    if points:
        _tell_sway(after, points, sway)
    return after


def _tell_sway(who: Character, points: int, sway: Sway) -> None:
    reason(
        "{name} is down {lost} influence, for a mental resistance of {resistance}.",
        name=who,
        lost=who.influence_lost,
        resistance=who.mental_resistance,
        of=who,
    )
    event("{name} loses {count} influence.", name=who, count=points)
    if sway is Sway.SHAKEN:
        reason("An argument of a third of mental resistance shakes.", of=(), rests_on=FULL_MIND)
        event("{name} is shaken.", name=who)
    elif sway is Sway.CONVINCED:
        reason("An argument of half of mental resistance convinces.", of=(), rests_on=FULL_MIND)
        event("{name} is convinced.", name=who)
    elif sway is Sway.SUBJUGATED:
        reason("With no mental resistance left, one obeys blindly.", of=())
        event("{name} is subjugated.", name=who)
    if is_won_over(who):
        event("{name} gives in.", name=who, of=GAME_MASTER)


def _relation(scene: Scene, who: Character, target: str) -> Attitude:
    listener, world = scene[target], scene.world
    is_foe = listener.allegiance.opposes(who.allegiance)
    if listener.grudge or (is_foe and scene.sequence.began is not None):
        return Attitude.HOSTILE
    if listener.allegiance is who.allegiance or not (world and world.civilised):
        return Attitude.NEUTRAL
    return Attitude.NEUTRAL if is_foe and world.attitude is Attitude.FRIENDLY else world.attitude


def _to_the_group(scene: Scene, who: Character, listener: Character) -> list[Reminder]:
    """What it takes to win over all of the listener's side, and whom to speak to."""
    if listener.allegiance in (who.allegiance, Side.PARTY):
        return []
    side = (c for c in scene.characters if c.allegiance is listener.allegiance)
    group = sorted((c for c in side if not (is_down(c) or c.animal)), key=lambda c: c.name)
    if len(group) < 2:
        return []
    hearers, count = crowd(len(group)).audience, len(group)
    if hearers is Hearers.EACH:
        text = translate("For a group of {count}, shake each in turn.", count=count)
        first = next((c for c in group if c.sway is Sway.FREE and c.name != listener.name), None)
    elif hearers is Hearers.LEADER:
        first = max(group, key=lambda c: (c.score("will"), c.name == listener.name))
        text = translate(
            "For a group of {count}, convince {name}, who has most Will.",
            count=count,
            name=first.name,
        )
    else:
        mind = Characteristic.INTELLIGENCE, Characteristic.CHARM, Characteristic.WILL
        usual = {name: average(*(c.score(name) for c in group)) for name in mind}
        first = min(group, key=lambda c: sum(abs(c.score(name) - usual[name]) for name in mind))
        text = translate(
            "For a group of {count}, subjugate {name}, who is nearest their average.",
            count=count,
            name=first.name,
        )
    turns = first and first.name != listener.name
    return [
        Reminder(text, argue.invite(who=who.name, target=first.name) if first and turns else None)
    ]


@rule(
    title="Set the influence needed",
    account="{who}'s resolve is set",
    example={"points": 8},
    actor="",
    secret=True,
)
def set_resolve(
    scene: Scene, who: Living, points: Annotated[int, Between(1, 200), Private()]
) -> Scene:
    """The verbal duel ends as soon as this character has lost so much influence."""
    reason("The game master sets it in secret, by how much is asked.", of=GAME_MASTER)
    event("{name} will give in at {count} influence.", name=who, count=points, of=GAME_MASTER)
    return scene.having(who.changed(influence_needed=points))


@rule(
    title="Exchange arguments",
    account="{who} argues with {target}",
    headline="hit",
    rulings=[MIX, *ARGUMENT_RULINGS, INEXPERIENCE, FREE_WILL, MOOD, SPEECH, GROUP, EVADED],
    upfront=["approach", "precision", "relation"],
)
def argue(
    scene: Scene,
    who: Annotated[Alert, Unless(won_over)],
    target: Annotated[Listener, Unless(won_over)],
    approach: Annotated[Approach, SEALED] = Approach.SEDUCTION,
    precision: Precision = Precision.VAGUE,
    relation: Annotated[Relation, Default(_relation), GAME_MASTERS] = Attitude.NEUTRAL,
    their_approach: Annotated[
        Approach | None,
        Label("Their stance, or else a secret one", own="Your stance"),
        THEIRS_SEALED,
        IF_THEY_REPLY,
    ] = None,
    answer: Annotated[Reply, Label("Their answer"), THEIRS] = USUAL_REPLY,
    manner: TableDelivery = USUAL_DELIVERY,
    evasion: Evasion = False,
) -> Turn[Scene]:
    """One sequence of a verbal duel. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The speaker's dice come next, then the listener's."""
    asked = dict(locals())
    foe: Character = scene[target]
    if answer.refuses and foe.allegiance is not Side.PARTY:
        raise RpgkitError("Only a player may refuse an argument.")
    mine = talking(who, dice_for(relation, precision, -manner.eloquent), manner.modifier)
    theirs = talking(foe, dice_for(relation, answer.their_precision), answer.their_modifier)
    heard, rapt = not answer.refuses, not their_approach and scene.is_concentrating(target)
    sides = (
        Fighter(mine, manner.policy or approach, heard and _can_argue(who)),
        Fighter(
            theirs, their_approach or answer.their_policy, heard and not rapt and _can_argue(foe)
        ),
    )

    def declared() -> tuple[Declare, Declare]:
        eloquence = phrase("{n} for eloquence"), -manner.eloquent
        return (
            declaring(scene, who, (relation, precision), manner.modifier, extra=eloquence),
            declaring(scene, foe, (relation, answer.their_precision), answer.their_modifier),
        )

    def apply(got: Bout) -> Scene:
        if not heard:
            event("{name} will not hear of it.", name=foe)
            return scene
        if not (got.dealt or got.taken):
            event("Neither gives ground.")
        after = scene.having(swayed(who, got.taken), swayed(foe, got.dealt))
        return after.unfocused(who.name) if rapt else after.unfocused(who.name, target)

    reminders = players_choice(who, foe) if sides[1].able and not their_approach else []
    if rapt:
        reminders.append(keeps_concentrating(foe))
    if heard and not foe.influence_needed:
        text = translate(
            "Set in secret how much influence {name} must lose to give in.", name=target
        )
        offer = set_resolve.invite(who=target, points=-(-foe.mental_resistance // 3))
        reminders.append(Reminder(text, offer))
    if heard:
        reminders += _to_the_group(scene, who, foe) + mercy(argue, asked, foe, mental=True)
    return bout((who, foe), sides, declared, manner.standoff, apply, reminders, evasion=evasion)


@rule(title="Think it over", account="{who} thinks it over", downtime=True, rulings=[APART])
def reflect(scene: Scene, who: Character, hours: SomeHours = None) -> Turn[Scene]:
    """Stay away from the speaker until all influence wears off, and see how long that takes."""
    will = max(who.characteristics.will, 1)
    whole = emancipation(who.influence_lost, will, who.sway)
    begun = Fraction(who.timers.thinking, will * SECONDS[whole.unit])
    left = whole._replace(time=max(whole.time - begun, Fraction(0)))
    seconds = lasting(*left, hours)
    reason(
        "In the state “{sway}”, {name} regains their Will of {will} in influence {unit}.",
        sway=who.sway,
        name=who,
        will=will,
        unit=each(whole.unit),
        of=who,
    )
    event("{name} thinks for {time}.", name=who, time=duration(seconds))
    after = scene.passing(seconds, THOUGHT, only=[who.name])
    return Turn(sure(left), lambda _: after, tell=lambda _: None)
