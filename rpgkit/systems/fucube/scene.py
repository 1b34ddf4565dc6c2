"""What lies on a FuCube table: the characters, each one's last roll, and a race."""

from functools import cached_property
from typing import Annotated, Any, Self

from rpgkit.rules import (
    Between,
    FollowUp,
    Label,
    Made,
    Record,
    Refers,
    SceneWithOpponents,
    SceneWithSettings,
    Side,
    Term,
    Unlisted,
    names,
    translate,
)
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import Blow, Goal, Score, read_blow
from rpgkit.systems.fucube.resolution import (
    FACES,
    KEPT_DICE,
    Answer,
    Modifier,
    Result,
    Scale,
    Thrown,
    dice_for,
    read_table,
)
from rpgkit.systems.fucube.spells import Casting, Spell, read_casting

Points = Annotated[int, Between(0, 100)]
Someone = Annotated[str, Refers("characters")]
Outcome = Result | Blow | Casting
_BUTS = Answer.YES_BUT, Answer.NO_BUT


class Purpose(Term):
    ACTION = "action", "Action"
    ATTACK = "attack", "Attaque"
    SPELL = "spell", "Sort"
    RACE = "race", "Course"
    HAZARD = "hazard", "Danger"


class Race(Record):
    goal: Goal = 3
    roller_points: Annotated[Points, Label("The party's points")] = 0
    opponent_points: Annotated[Points, Label("The foes' points")] = 0

    @property
    def score(self) -> Score:
        return Score(self.roller_points, self.opponent_points)

    def after(self, answer: Answer, rolled_by: Side) -> Self:
        if rolled_by is Side.FOE:
            foes, party = Score(self.opponent_points, self.roller_points).after(answer)
        else:
            party, foes = self.score.after(answer)
        return self.changed(roller_points=party, opponent_points=foes)


def _moves_on(who: str, move: Made) -> bool:
    return (move.actor == who and not move.follows_on) or move.rule.name == "start_scene"


class Ready(FollowUp):
    """What someone will put into the next roll that they have a part in."""

    assets: tuple[str, ...] = ()
    aura: Points = 0

    @property
    def cost(self) -> int:
        return self.aura + max(len(self.assets) - 1, 0)

    def lapses(self, move: Made, scene: "Scene") -> bool:
        if _moves_on(self.who, move) or self.who not in names(scene.characters):
            return True
        who = scene[self.who]
        can_pay = self.cost <= max(who.aura, 0) and not scene.why_out(who)
        return not (can_pay and set(self.assets) <= set(names(who.helps)))


class LastRoll(FollowUp):
    """Someone's dice that are still on the table: to reroll, or to draw the consequences of."""

    purpose: Purpose = Purpose.ACTION
    modifier: Modifier = 0
    scale: Scale = 0
    thrown: Thrown = ()
    target: Annotated[str, Refers("characters", essential=True)] = ""
    spell: Spell | None = None
    race_before: Race | None = None
    points_spent: Points = 0
    written: bool = False
    # Those who fight beside the roller, and those against, in a group or as a spell's victims.
    allies: tuple[Someone, ...] = ()
    foes: tuple[Someone, ...] = ()
    helpers: tuple[Someone, ...] = ()
    # What the check made of the dice, since a variant may read them otherwise than the rulebook.
    # While exact odds are worked out, a roll has this and no dice.
    answer: Answer | None = None
    extra_ands: Points = 0
    points: Points | None = None
    # Whether it is too late for a reroll.
    closed: bool = False
    # Whether a spell has unwilling victims.
    resisted: bool = False

    def lapses(self, move: Made, scene: "Scene") -> bool:
        """Combat points wait to be spent, until their roller throws again."""
        return _moves_on(self.who, move) and not scene.points_at_stake(self)

    @classmethod
    def none_open(cls) -> str:
        return translate("There is no roll on the table yet.")

    @property
    def is_whole(self) -> bool:
        """An edit may leave a roll without its dice."""
        return self.answer is not None or len(self.thrown) >= KEPT_DICE

    @property
    def has_dice(self) -> bool:
        """Whether its dice are those that its modifier throws at this table."""
        return len(self.thrown) == dice_for(self.modifier)

    @cached_property
    def result(self) -> Result:
        if not self.answer:
            return read_table(self.thrown, self.modifier, self.scale)
        successes = sum(FACES[number].success for number in self.kept)
        return Result(self.answer, successes if self.thrown else self.answer.rank, self.extra_ands)

    def read(self, result: Result) -> Outcome:
        """What a plain result means, for this roll's purpose."""
        if self.purpose is Purpose.SPELL:
            return read_casting(result)
        return read_blow(result) if self.purpose is Purpose.ATTACK else result

    def giving(self, outcome: Outcome) -> Self:
        """The roll, once its check has spoken."""
        said = {"answer": outcome.answer, "extra_ands": outcome.extra_ands}
        return self.unchecked(said | {"points": self._worth(outcome)})

    def _worth(self, outcome: Outcome) -> int:
        if isinstance(outcome, Casting):
            return (outcome.points_inflicted if self.resisted else 0) + outcome.points_suffered
        return outcome.combat_points if isinstance(outcome, Blow) else 0

    @property
    def kept(self) -> list[int]:
        """The five dice that count."""
        return sorted(self.thrown, reverse=self.modifier >= 0)[:KEPT_DICE]

    @property
    def defenders(self) -> tuple[str, ...]:
        """Those whom the roll is made against, as far as it names them."""
        return (self.target,) if self.target else self.foes

    @property
    def losers(self) -> tuple[str, ...]:
        """Those whom the combat points are won against, as far as the roll names them."""
        return self.defenders if self.result.yes else (self.who, *self.allies)

    @property
    def winners(self) -> tuple[str, ...]:
        """A spell that fails hurts its mage, and is no gain to its victims."""
        if self.result.yes:
            return self.who, *self.allies
        return self.defenders if self.purpose is Purpose.ATTACK else ()

    @property
    def people(self) -> tuple[str, ...]:
        return self.who, *self.allies, *self.helpers, *self.defenders

    @property
    def loser_chooses(self) -> bool:
        return self.result.answer in _BUTS or not self.winners

    @property
    def has_consequence(self) -> bool:
        """Whether the game master may still make the roller pay for this answer."""
        if self.points_spent:
            return False
        if self.purpose in (Purpose.ATTACK, Purpose.RACE):
            return False
        if self.result.yes:
            return self.result.answer is Answer.YES_BUT
        return self.purpose is not Purpose.SPELL

    @cached_property
    def points_left(self) -> int:
        won = self._worth(self.read(self.result)) if self.points is None else self.points
        return won - self.points_spent


class Scene(SceneWithOpponents, SceneWithSettings):
    characters: tuple[Character, ...] = ()
    race: Race | None = None
    rolls: Annotated[tuple[LastRoll, ...], Unlisted()] = ()
    ready: Annotated[tuple[Ready, ...], Unlisted()] = ()

    def why_out(self, person: Character) -> str:
        if person.minion and person.aura < 0:
            return translate("{name} has fallen, and cannot act.", name=person.name)
        return ""

    @property
    def last_roll(self) -> LastRoll | None:
        """The latest roll on the table, whoever made it."""
        return next((roll for roll in reversed(self.rolls) if roll.is_whole), None)

    def standing_losers(self, roll: LastRoll) -> list[str]:
        """Who may take a roll's combat points. Unnamed victims are among the mage's opponents."""
        if roll.resisted and not roll.losers:
            mage = self[roll.who]
            others = (who for who in self.characters if who is not mage and not self.why_out(who))
            return sorted(who.name for who in others if who.allegiance is not mage.allegiance)
        return sorted(name for name in roll.losers if not self.why_out(self[name]))

    def points_at_stake(self, roll: LastRoll) -> int:
        """A roll's unspent combat points, if a loser can take them or a winner be eased."""
        is_left = roll.is_whole and roll.points_left > 0
        return (
            roll.points_left
            if is_left and (self.standing_losers(roll) or self.ailing_winners(roll))
            else 0
        )

    def ailing_winners(self, roll: LastRoll) -> list[str]:
        ailing = (name for name in roll.winners if self[name].conditions)
        return sorted(name for name in ailing if not self.why_out(self[name]))

    def race_after(self, roll: LastRoll) -> Race | None:
        if before := roll.race_before:
            return before.after(roll.result.answer, self[roll.who].allegiance)
        return self.race

    def settled(self, roll: LastRoll) -> Self:
        """The scene with these dice on the table. A reroll replaces a race's last points."""
        return roll.opened_in(
            self.changed(race=self.race_after(roll)) if roll.race_before else self
        )

    def noting(self, roll: LastRoll) -> Self:
        """The scene with what has come of a roll. That does not make it the latest."""
        rolls = tuple(roll if old.who == roll.who else old for old in self.rolls)
        return self.unchecked({"rolls": rolls})

    def past_the_rolls_of(self, people: tuple[str, ...]) -> Self:
        """Once some people have moved on, only the combat points of their rolls are left."""
        if not self.rolls:
            return self
        left = tuple(
            roll.unchecked({"closed": True}) if roll.who in people else roll
            for roll in self.rolls
            if roll.who not in people or self.points_at_stake(roll)
        )
        return self.unchecked({"rolls": left})


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept one roll for the whole table."""
    now = dict(state)
    last = now.pop("last_roll", None)
    if not last:
        return now | {"rolls": []}
    present = {"", *(who["name"] for who in state["characters"])}
    people = last["who"], last.get("target", ""), *last.get("allies", ()), *last.get("foes", ())
    return now | {"rolls": [last] if present.issuperset(people) else []}
