"""What every roll of a skill at the table shares: its terms, support, tick and retry."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, Roll, remembered, sure
from rpgkit.rules import (
    GAME_MASTER,
    Addend,
    Among,
    ChosenBy,
    Default,
    Helping,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    event,
    names,
    phrase,
    reason,
    replacing,
    told_of,
    translate,
    unexplained,
)
from rpgkit.systems.holobar.character import AnySkill, Character, skill_names
from rpgkit.systems.holobar.people import senseless
from rpgkit.systems.holobar.resolution import (
    Circumstance,
    CriticalOn01,
    Degree,
    Modifier,
    Result,
    circumstance_bonus,
    skill_roll,
    support_bonus,
    teaches,
)
from rpgkit.systems.holobar.scene import Attempt, Fumble, Scene
from rpgkit.systems.holobar.settings import CRITICAL_ON_01, EXPERT_FROM
from rpgkit.systems.holobar.wording import DEGREES, tell_die

TICKS = Ruling(
    "A supporting roll ticks nothing. A contest has no criticals, so it ticks no expert's skill."
)
SUPPORT = Ruling(
    "A roll has one supporting roll at most: under another skill of one's own, or under any skill "
    "of a helper's."
)
CONSENT = Ruling("A patient who is awake may decline care.")

RULED = ChosenBy(GAME_MASTER)
Situation = Annotated[Circumstance, RULED]
Important = Annotated[bool, Label("An important moment"), RULED]
CriticalRule = Annotated[CriticalOn01, RULED]


class Terms(Record):
    """The game master's rarer choices for a skill roll."""

    modifier: Annotated[Modifier, RULED] = 0
    important: Important = True
    critical_on_01: CriticalRule = True


class CareTerms(Terms):
    consents: Annotated[
        bool, Label("The patient agrees", own="You accept the care"), ChosenBy("patient")
    ] = True


@remembered
def _table_terms(kind: type[Terms]) -> Terms:
    return kind(critical_on_01=CRITICAL_ON_01.value)


SkillTerms = Annotated[Terms, Default(lambda: _table_terms(Terms))]
AidTerms = Annotated[CareTerms, Default(lambda: _table_terms(CareTerms))]


class Answer(Term):
    DECLINED = "declined", "Soins refusés", "Care declined"


def declined(scene: Scene, patient: Character, terms: CareTerms) -> Turn[Scene] | None:
    """The move, if the patient will have none of it."""
    if terms.consents or senseless(patient):
        return None
    return Turn(sure(Answer.DECLINED), lambda _: scene)


def nearest_skill(who: Character, skill: str) -> str | None:
    """What someone answers or supports a skill with: the same one, or else their best."""
    known = skill_names(who)
    return skill if skill in known else max(known, key=who.skill, default=None)


def _supporting_skills(scene: Scene, who: Character, skill: str, helper: str) -> list[str]:
    return [name for name in skill_names(scene[helper]) if (helper, name) != (who.name, skill)]


def _usual_support(scene: Scene, who: Character, skill: str, helper: str) -> str | None:
    return None if helper == who.name else nearest_skill(scene[helper], skill)


Helper = Annotated[
    str | None, Helping(), Default(lambda who: who.name), Label("Supporting roll by")
]
SupportingSkill = Annotated[
    str | None,
    Among(_supporting_skills),
    Default(_usual_support),
    ChosenBy("helper"),
    Label("Supporting skill"),
]
# One of the skills that the rules name. It is None if the sheet has none of that spelling.
NamedSkill = AnySkill | None


def require_skill(who: Character, skill: str | None) -> str:
    if not skill:
        raise RpgkitError("Choose the skill that {name} uses for this.", name=who.name)
    return skill


class Support(NamedTuple):
    """The supporting roll that comes before a main one, if there is a `skill` for it."""

    scene: Scene
    who: Character
    helper: str | None
    skill: str | None

    def before(self, main: Callable[[int], Chance[Any]], critical_on_01: bool) -> Chance[Any]:
        """The main roll, which is given its bonus."""
        if not (self.helper and self.skill):
            return main(0)
        helper: Character = self.scene[self.helper]
        with told_of(helper):
            value = helper.skill(self.skill)
            reason(
                "First, {name} needs {value} or less in {skill}, for the support.",
                name=helper,
                value=value,
                skill=self.skill,
                rests_on=SUPPORT,
            )
            with unexplained():
                first = skill_roll(value, 0, critical_on_01)
        for role in self.throwers:
            first = first.thrown_by(role)

        def supported(result: Result) -> Chance[Any]:
            bonus, verdict = support_bonus(result.degree), DEGREES[result.degree]
            reason(
                "The supporting roll is {verdict}, worth {bonus}.",
                verdict=verdict,
                bonus=bonus,
                of=(),
            )
            return main(bonus)

        return first.then(supported)

    @property
    def throwers(self) -> dict[str, str]:
        if self.helper and self.skill and self.helper != self.who.name:
            return {translate("Helper"): self.helper}
        return {}


def conditions(circumstance: Circumstance, terms: Terms) -> list[Addend]:
    """What the game master adds to a skill."""
    return [(circumstance, circumstance_bonus(circumstance)), (phrase("modifier"), terms.modifier)]


def under_skill(
    who: Character,
    skill: str,
    *changes: Addend,
    on_01: bool,
    backing: Support | None = None,
    check: Callable[..., Chance[Result]] = skill_roll,
    counted: Addend = ("", 0),
) -> Chance[Result]:
    """Every roll under a skill of the sheet is made here, by its `check`. What that check adds by
    itself is `counted`, and only told."""
    value = who.skill(skill)
    own = phrase("{skill} {n}", skill=skill), value
    target = reason("{name} needs {total} or less", own, *changes, counted, name=who, of=who)

    def main(bonus: int) -> Chance[Result]:
        with told_of(who):
            terms = ("", target), (phrase("support"), bonus)
            needed = (
                reason("So {name} needs {total} or less", *terms, name=who) if bonus else target
            )
            return check(value, modifier=needed - value - counted[1], critical_on_01=on_01)

    return backing.before(main, on_01) if backing else main(0)


def result_of(who: Character, roll: Roll[Result]) -> Result:
    tell_die(who, roll, DEGREES[roll.outcome.degree])
    return roll.outcome


def ticking(scene: Scene, who: Character, skill: str, result: Result) -> Scene:
    """The scene with the skill ticked, if the roll teaches. Magical skills have no box."""
    now: Character = scene[who.name]
    line = next((line for line in now.skills if line.name == skill), None)
    with told_of(now):
        if not line or line.ticked or not teaches(line.value, result, EXPERT_FROM.value):
            return scene
        event("{name} earns a tick in {skill}.", name=now, skill=skill, of=now)
    return scene.having(now.changed(skills=replacing(now.skills, skill, line.changed(ticked=True))))


def attempt_at(who: Character, skill: str, modifier: int, terms: Terms) -> Attempt:
    magical = skill in names(who.magic_skills)
    return Attempt(
        who=who.name,
        skill="" if magical else skill,
        magic_skill=skill if magical else "",
        modifier=modifier,
        important=terms.important,
        critical_on_01=terms.critical_on_01,
    )


def _marking_fumble(scene: Scene, attempt: Attempt, *, fumbled: bool) -> Scene:
    """A fumble is kept on the sheet, so that it outlasts other rolls."""
    who: Character = scene[attempt.who]
    line = who.line(attempt.rolled)
    if line.fumbled == fumbled:
        return scene
    field = "magic_skills" if attempt.magic_skill else "skills"
    lines = replacing(getattr(who, field), line.name, line.changed(fumbled=fumbled))
    return scene.having(who.changed(**{field: lines}))


def attempted(scene: Scene, attempt: Attempt, result: Result) -> Scene:
    """The scene after a skill roll: a failure may be retried, and a success may tick the skill."""
    fumbled = result.degree is Degree.FUMBLE
    scene = _marking_fumble(attempt.closed_in(scene), attempt, fumbled=fumbled)
    if fumbled:
        reason("After a fumble, there is no retry.", of=())
        return Fumble(who=attempt.who).opened_in(scene)
    if not result.success:
        reason("A retry would take longer, or be harder.", of=())
        return attempt.changed(made_at=scene.clock.now).opened_in(scene)
    return (
        ticking(scene, scene[attempt.who], attempt.rolled, result) if attempt.important else scene
    )


def old_fumble(who: Character, skill: str) -> list[Reminder]:
    """Only the game master knows whether a fresh roll is for the task that was fumbled."""
    if not who.line(skill).fumbled:
        return []
    text = translate("{name} last fumbled this skill: roll only for another task.", name=who.name)
    return [Reminder(text)]
