"""How much it takes to defeat someone."""

from rpgkit.chance import remembered
from rpgkit.rules import Ruling, event, phrase, reason, rule
from rpgkit.systems.dune.character import Character, Stature
from rpgkit.systems.dune.resolution import Rating
from rpgkit.systems.dune.scene import Defeat, Scene

REQUIREMENT = Ruling(
    "Defeating a foe takes points equal to the skill that they defend with. "
    "Twice the skill is for extended tasks outside a conflict."
)
ONE_TRACK = Ruling(
    "Defeating someone is one task, so hits of every kind add up. They count against the highest "
    "skill that was resisted with, until the first defeat."
)
FULL_TRACK = Ruling("Surviving a defeat does not erase the points.")


@rule(title="Points to defeat a foe", rulings=[REQUIREMENT])
def defeat_requirement(skill: Rating, stature: Stature = Stature.MAJOR) -> int:
    """Any hit defeats a minor foe. Others take as many points as their skill."""
    return 1 if stature is Stature.MINOR else skill


_requirement = remembered(defeat_requirement)


def harm_limit(who: Character) -> int:
    """The harm at which someone is defeated, as things stand."""
    return _requirement(who.rating(who.defends_with), who.stature)


def harming(scene: Scene, name: str, points: int) -> Scene:
    """The scene with points scored against someone. Every harm goes through here."""
    victim: Character = scene[name]
    limit = harm_limit(victim)
    if victim.stature is Stature.MINOR:
        harm = victim.harm + points
        reason("Any hit defeats a minor character.", of=())
    else:
        harm = reason(
            "{name} is at {total} of {limit} ({skill})",
            (phrase("{n} before"), victim.harm),
            ("", points),
            name=name,
            limit=limit,
            skill=victim.defends_with,
            of=(),
            rests_on=REQUIREMENT,
        )
    if falls := harm >= limit:
        reason("{name} is defeated.", name=name, of=())
        event("{name} is defeated.", name=name)
    else:
        event("{name} is now at {harm} of {limit}.", name=name, harm=harm, limit=limit)
    scene = scene.having(victim.changed(harm=harm, defeated=falls))
    return Defeat(who=name).opened_in(scene) if falls else scene
