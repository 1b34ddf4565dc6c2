"""What only the game master knows of a scene. No rule ever sees it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rpgkit.play.moves.changes import (
    ABSENT,
    Change,
    State,
    by_key,
    change,
    is_within,
    new_names,
    overlap,
    taken_back,
    value_at,
)


class Backstage(NamedTuple):
    """The names of the `hidden`, each value that is `withheld` with what the players last knew of
    it, and the sheets on the `bench`."""

    hidden: Sequence[str] = ()
    withheld: Sequence[Change] = ()
    bench: Sequence[State] = ()

    def since(self, earlier: "Backstage") -> dict[str, Any]:
        """The parts that differ, as a line stores them."""
        parts = zip(self._fields, self, earlier, strict=True)
        return {name: list(now) for name, now, was in parts if list(now) != list(was)}

    def following(self, changes: Sequence[Change]) -> "Backstage":
        """With the names that some changes have given."""
        renamed, withheld = new_names(changes), list(self.withheld)
        for made in changes:
            if made["at"][-1] == "name" and made["at"][-2:-1] == [made.get("now")]:
                old, new = [*made["at"][:-2], made.get("was")], made["at"][:-1]
                withheld = [
                    {**kept, "at": new + kept["at"][len(old) :]}
                    if kept["at"][: len(old)] == old
                    else kept
                    for kept in withheld
                ]
        hidden = [renamed.get(name, name) for name in self.hidden]
        return self._replace(hidden=hidden, withheld=withheld)

    def withholding(self, changes: Sequence[Change], before: State) -> "Backstage":
        """After a secret move from the state `before`."""
        withheld = list(self.withheld)
        earlier = taken_back(before, [kept for kept in withheld if kept["at"][-1] != "name"])
        for made in changes:
            at = made["at"]
            inner = [kept for kept in withheld if is_within(kept["at"], at)]
            if not inner and any(overlap(kept, made) for kept in withheld):
                continue
            known = made.get("was", ABSENT)
            if inner:
                below = [{**kept, "at": ["", *kept["at"][len(at) :]]} for kept in inner]
                known = taken_back({"": known}, below).get("", ABSENT)  # type: ignore[arg-type]
            withheld = [kept for kept in withheld if kept not in inner]
            if known != made.get("now", ABSENT):
                withheld.append(change(at, known, ABSENT))
                keys = list(by_key(value_at(earlier, at[:-1])) or ())
                if "now" not in made and at[-1] in keys:
                    withheld[-1]["behind"] = keys[: keys.index(at[-1])]
        return self._replace(withheld=withheld)

    def touched_by(self, changes: Sequence[Change], after: State) -> tuple[list[Change], ...]:
        """The withheld values that a public move changes: those that it brings to light, and those
        that it removes or puts back as the players knew them."""
        touched = [kept for kept in self.withheld if any(overlap(kept, made) for made in changes)]
        moot = [
            kept
            for kept in touched
            if value_at(after, kept["at"]) == kept.get("was", ABSENT)
            or value_at(after, kept["at"][:-1]) in (ABSENT, None)
        ]
        return [kept for kept in touched if kept not in moot], moot

    def releasing(self, released: Sequence[Change]) -> "Backstage":
        return self._replace(withheld=[kept for kept in self.withheld if kept not in released])

    def withholds(self, at: Sequence[str]) -> bool:
        return any(overlap(kept, Change(at=list(at))) for kept in self.withheld)

    @property
    def aliases(self) -> dict[str, str]:
        """The name that the players still know, for each who was renamed in secret."""
        return {
            kept["at"][1]: str(kept["was"])
            for kept in self.withheld
            if kept["at"][0] == "characters" and kept["at"][2:] == ["name"]
        }

    @property
    def benched(self) -> list[str]:
        return [sheet["name"] for sheet in self.bench]

    def known_as(self, name: str) -> str:
        return self.aliases.get(name, name)

    def names_in_use(self) -> set[str]:
        """Those that the players know, of people who were renamed or removed in secret."""
        people = (kept for kept in self.withheld if kept["at"][:-1] == ["characters"])
        return {*self.aliases.values(), *(kept["was"]["name"] for kept in people if "was" in kept)}
