"""Exercises: the question, and the answer with its reasons."""

from rpgkit.language import translate
from rpgkit.rules.teaching import Exercise
from rpgkit.views import journal, odds
from rpgkit.views.blocks import Block, Fold, Heading, Headline, Paragraph, Rolled
from rpgkit.views.formats import text_of


def question(exercise: Exercise) -> list[Block]:
    if exercise.roll is None:
        return [Heading(translate("Guess the odds"), minor=True), Paragraph(exercise.question)]
    # Marking the dropped dice would give half of the answer away.
    dice = Rolled("", [die._replace(dropped=False) for die in exercise.roll.dice], "")
    return [Heading(translate("Rule on this roll"), minor=True), Paragraph(exercise.question), dice]


def explanation(exercise: Exercise) -> list[Block]:
    why = [Paragraph(exercise.why)] if exercise.why else []
    if exercise.roll is None:
        return [*why, *odds.describe_chance(exercise.chance)]
    answer = Headline(translate("The answer"), text_of(exercise.answer))
    return [answer, *why, journal.describe_roll(exercise.roll)]


def describe_exercise(exercise: Exercise) -> list[Block]:
    return [*question(exercise), Fold(translate("Show the answer"), explanation(exercise))]
