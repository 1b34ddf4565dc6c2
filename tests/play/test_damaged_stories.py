"""Whatever is damaged in a line that tells the story, it is refused by line, or it still reads."""

import json
from copy import deepcopy

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.secrets.players import players_journal
from rpgkit.views import journal_csv, recap
from rpgkit.views.story.finding import Index
from rpgkit.views.story.journal import reasons_of
from tests.outside_table import ADA, BANDIT, RAID, strike

PNG = b"\x89PNG\r\n\x1a\n123"
JUNK = ..., None, "x", 99, -1, [], [1], {"a": 1}, {"@": []}, {"/": [1, 0]}
ACTS = {
    "evening": lambda game: game.start_evening("One", "2026-01-02"),
    "scene": lambda game: game.start_scene(RAID.prepare("Yard", read_aloud="Dust", notes="Hush")),
    "note": lambda game: game.note("He lies", secret=False),
    "picture shown again": lambda game: [game.hand_out("Map", "North", PNG) for _ in range(2)],
    "arrival": lambda game: game.add(BANDIT.changed(name="Scout")),
    "blow": lambda game: game.play(strike, who="Ada", guard=1, faces=[1, 6]),
}


def places(data, at=()):
    parts = enumerate(data) if type(data) is list else data.items() if type(data) is dict else ()
    for key, part in parts:
        yield *at, key
        yield from places(part, (*at, key))


def damaged(line, at, junk):
    holder = line = deepcopy(line)
    for key in at[:-1]:
        holder = holder[key]
    if junk is ...:
        del holder[at[-1]]
    else:
        holder[at[-1]] = junk
    return json.dumps(line).encode() + b"\n"


def refusal_of(data):
    game = Game(RAID)
    try:
        game.replace_with(data)
    except RpgkitError as error:
        return str(error)
    recap(game), recap(game, secrets=True), journal_csv(game, secrets=True)
    Index(RAID).find("a", game.journal)
    for entry in (*game.journal, *players_journal(game.history)):
        reasons_of(entry)
    return ""


@pytest.mark.parametrize("act", ACTS)
def test_a_damaged_line_is_refused_or_still_reads(act):
    game = Game(RAID, [ADA, BANDIT.changed(health=1)])
    ACTS[act](game)
    *earlier, last = game.to_bytes().splitlines(keepends=True)
    line = json.loads(last)
    told = [at for at in places(line) if at[0] not in ("changes", "dice", "outcome")]
    refusals = {refusal_of(b"".join([*earlier, damaged(line, at, j)])) for at in told for j in JUNK}
    assert {text.partition(":")[0] for text in refusals} == {"", f"line {len(earlier) + 1}"}


@pytest.mark.parametrize("ruling", ["x", ["nobody's", "text"], [], None])
def test_a_damaged_ruling_is_refused(ruling):
    game = Game(RAID, [ADA, BANDIT])
    game.play(strike, who="Ada", faces=[1, 6])
    first, last = game.to_bytes().splitlines(keepends=True)
    assert "line 2" in refusal_of(
        first + damaged(json.loads(last), ("reasons", 0, "ruling"), ruling)
    )
