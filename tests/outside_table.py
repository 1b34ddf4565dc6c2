"""A small game from outside rpgkit that declares all that the kernel knows of a table."""

from typing import Annotated, ClassVar, NamedTuple

from rpgkit import System, die, rule
from rpgkit.chance import remembered, together
from rpgkit.rules import (
    GAME_MASTER,
    HOUR,
    Between,
    Bought,
    Chapter,
    Character,
    ChosenBy,
    Default,
    EvenIfOut,
    FollowUp,
    Gauge,
    Glance,
    Helping,
    Opposed,
    Private,
    Public,
    SceneWithClock,
    SceneWithOpponents,
    SceneWithSettings,
    Section,
    Setting,
    Side,
    TimeSpan,
    Turn,
    Unless,
    event,
    oneself,
    phrase,
    reason,
    spend,
)

TARGET = Setting("target", 4, Between(2, 6), "The lowest face that gets one up a wall.")
Small = Annotated[int, Between(0, 3)]


class Raider(Character):
    bandit: bool = False
    health: Annotated[int, Between(0, 9), Public()] = 3
    skill: Small = 1
    luck: Annotated[int, Between(0, 9)] = 3
    tricks: tuple[str, ...] = ()
    asleep_for: Annotated[int, Between(0, 10**6), Public()] = 0
    plan: Annotated[str, Private()] = ""

    @property
    def allegiance(self):
        return Side.FOE if self.bandit else Side.PARTY


class Fall(FollowUp):
    tries: int = 1


class Camp(SceneWithOpponents, SceneWithClock, SceneWithSettings):
    activities: ClassVar = (None, "rest")
    characters: tuple[Raider, ...] = ()
    alarm: int = 0
    falls: tuple[Fall, ...] = ()

    def why_out(self, person):
        return f"{person.name} is out." if person.asleep_for or not person.health else ""

    def aged(self, people, seconds, activity):
        woken = (self[n].changed(asleep_for=max(self[n].asleep_for - seconds, 0)) for n in people)
        return self.having(*woken)

    def temporary(self):
        return ["asleep" for who in self.characters if who.asleep_for]


class Blow(NamedTuple):
    success: bool


@rule(account="{who} strikes {target}")
def strike(
    scene: Camp,
    who: Raider,
    target: Annotated[Raider, Opposed(), Unless(oneself)],
    skill: Annotated[Small, Default(lambda who: who.skill)] = 0,
    luck: Annotated[Small, Bought()] = 0,
    guard: Annotated[Small, ChosenBy("target", sealed=True)] = 0,
    helpers: Annotated[tuple[str, ...], Helping(), Unless(oneself)] = (),
    modifier: Annotated[Small, ChosenBy(GAME_MASTER)] = 0,
) -> Turn[Camp]:
    """The target throws a d6 first. A d6 and the skill that beat it cost them a point of health."""
    edge = reason(
        "{name}'s edge is {total}",
        (phrase("Skill"), skill),
        (phrase("Luck"), luck),
        (phrase("{n:helper|helpers}"), len(helpers)),
        name=who,
        of=who,
    )
    cover = reason(
        "The defence adds {total}",
        (phrase("Guard"), guard, target),
        (phrase("Ground"), modifier),
        of=(),
    )
    paid = scene.having(who.changed(luck=who.luck - spend(luck, "{n} Luck")))
    theirs, mine = die(6).thrown_by("them") + cover, die(6) + edge

    def land(roll):
        if not roll.outcome.success:
            return paid
        health = reason(
            "{name} has {total} left", ("", target.health), ("", -1), name=target, of=()
        )
        if not health:
            event("{name} goes down.", name=target)
        return paid.having(target.changed(health=health))

    return Turn(
        together(theirs, mine).map(lambda both: Blow(both[1] > both[0])),
        land,
        throwers={"them": target.name},
        theirs=theirs,
        knowing=lambda total: mine.map(lambda own: Blow(own > total)),
    )


@remembered
def wall():
    return die(6) >= TARGET.value


@rule
def climb(scene: Camp, who: Raider) -> Turn[Camp]:
    """A fall may be tried again."""
    return Turn(wall(), lambda roll: scene if roll.outcome else Fall(who=who.name).opened_in(scene))


@rule
def try_again(scene: Camp, fall: Fall) -> Turn[Camp]:
    """Another try at the wall."""
    again = fall.changed(tries=fall.tries + 1)
    return Turn(wall(), lambda r: fall.closed_in(scene) if r.outcome else again.opened_in(scene))


@rule(actor="")
def drug(scene: Camp, who: Annotated[Raider, EvenIfOut()]) -> Camp:
    """They sleep for two hours."""
    return scene.having(who.changed(asleep_for=2 * HOUR))


@rule(downtime=True)
def rest(
    scene: Camp,
    who: Annotated[Raider, EvenIfOut()],
    hours: Annotated[int, Between(1, 9), TimeSpan()] = 1,
) -> Camp:
    """Some hours go by."""
    return scene.passing(hours * HOUR, "rest", only=[who.name])


@rule(secret=True)
def sneak(scene: Camp, who: Raider) -> Turn[Camp]:
    """On a 1 the alarm rises, and they do not know it."""
    return Turn(die(6), lambda roll: scene.changed(alarm=scene.alarm + (roll.outcome == 1)))


MOVES = strike, climb, try_again, drug, rest, sneak
ADA, EVE = Raider(name="Ada", skill=2), Raider(name="Eve")
BANDIT, CHIEF = Raider(name="Bandit", bandit=True), Raider(name="Chief", bandit=True, health=5)


def raid(name="raid", moves=MOVES, **parts):
    usual = {
        "character": Raider,
        "scene": Camp,
        "ready_made": [ADA, EVE],
        "opponents": [BANDIT, CHIEF],
        "adjustable": [TARGET],
        "glance": lambda scene, who: Glance(gauges=[Gauge("health", who.health, 5)]),
    }
    chapters = [Chapter("The raid", Section("Moves", *moves))]
    return System(id=name, title="Raid", chapters=chapters, **usual | parts)


RAID = raid()
