"""Exercises: the question, and the answer with its reasons."""

from string import ascii_uppercase

from rpgkit.language import translate
from rpgkit.rules.rulebook.teaching import Dilemma, Exercise
from rpgkit.views.chances import odds
from rpgkit.views.drawing.blocks import Block, Fold, Heading, Headline, Paragraph, Rolled
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.story import journal


def question(exercise: Exercise | Dilemma) -> list[Block]:
    if isinstance(exercise, Dilemma):
        return [Heading(translate("What do you do?"), minor=True), Paragraph(exercise.question)]
    if exercise.roll is None:
        return [Heading(translate("Guess the odds"), minor=True), Paragraph(exercise.question)]
    # Marking the dropped dice would give half of the answer away.
    dice = Rolled("", [die._replace(dropped=False) for die in exercise.roll.dice], "")
    return [Heading(translate("Rule on this roll"), minor=True), Paragraph(exercise.question), dice]


def explanation(exercise: Exercise | Dilemma) -> list[Block]:
    if isinstance(exercise, Dilemma):
        right, *wrong = (f"{letter}. {why}" for letter, why in _lettered(exercise))
        return [Paragraph(right, "good"), *(Paragraph(text, "muted") for text in wrong)]
    why = [Paragraph(exercise.why)] if exercise.why else []
    if exercise.roll is None:
        return [*why, *odds.describe_chance(exercise.chance)]
    answer = Headline(translate("The answer"), text_of(exercise.answer))
    return [answer, *why, journal.describe_roll(exercise.roll)]


def _lettered(dilemma: Dilemma) -> list[tuple[str, str]]:
    """Each choice's letter with its reason, the right one first."""
    letters = dict(zip(dilemma.choices, ascii_uppercase, strict=False))
    return [(letters[choice], why) for choice, why in dilemma.reasons.items()]


def describe_exercise(exercise: Exercise | Dilemma) -> list[Block]:
    choices = exercise.choices if isinstance(exercise, Dilemma) else []
    listed = [
        Paragraph(f"{letter}. {choice}")
        for letter, choice in zip(ascii_uppercase, choices, strict=False)
    ]
    return [*question(exercise), *listed, Fold(translate("Show the answer"), explanation(exercise))]
