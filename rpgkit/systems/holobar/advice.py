"""What a panel shows beside a roll against a disease."""

from rpgkit.rules import Report
from rpgkit.systems.holobar.character import Character, Illness
from rpgkit.systems.holobar.diseases import PENALTY_A_POINT, PROFILES, Hardship, prognosis
from rpgkit.systems.holobar.resolution import HIGHEST_SKILL


def outlook(
    who: Character,
    illness: Illness,
    healer: int | None = None,
    multiplier: int = 5,
    modifier: int = 0,
    penalty: Hardship = Hardship.NONE,
    critical_on_01: bool = True,
) -> Report:
    """A patient's prognosis as their sheet stands: alone, and with the healer if there is one."""
    wasted = PROFILES[illness.disease].wastes
    other = min((who.score(name) for name in wasted if name != "constitution"), default=None)
    skill = healer or 0
    if penalty is Hardship.BY_LOSS:
        # A prognosis counts losses from now on, so those of the past come off the healer's skill.
        skill -= PENALTY_A_POINT * illness.lost
    report = prognosis(
        illness.disease,
        who.characteristics.constitution,
        min(max(skill, 0), HIGHEST_SKILL),
        illness.virulence,
        multiplier,
        other,
        penalty,
        modifier,
        critical_on_01,
    )
    rows = report.rows[:1] if healer is None else report.rows
    return Report(report.title, report.columns, rows, report.note)
