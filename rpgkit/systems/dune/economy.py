"""Every way to gain and spend Momentum, Threat and Determination."""

from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    GAME_MASTER,
    Among,
    Between,
    Bought,
    ChosenBy,
    Default,
    EvenIfOut,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    Unless,
    event,
    named,
    names,
    phrase,
    reason,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.dune.actions import open_tasks
from rpgkit.systems.dune.character import Asset, Camp, Character, Stature
from rpgkit.systems.dune.rolling import THREAT_A_STEP
from rpgkit.systems.dune.scene import Decider, Scene, Setback, require_name
from rpgkit.systems.dune.settings import (
    BUY_OFF_PRICE,
    MOMENTUM_LOST,
    MOST_DETERMINATION,
    THREAT_A_PLAYER,
)

TRAIT_PRICE = ASSET_PRICE = PERMANENCE_PRICE = 2

Amount = Annotated[int, Between(1, 100, usual=(1, 6))]
IN_THREAT = Ruling("The opposition has no pool of Momentum, and pays every such cost in Threat.")
FIXED_DEFENCE = Ruling("On a map, a defence made in play stays in the zone where it is set up.")


Unsettled = Annotated[Setback, EvenIfOut()]
Anyone = Annotated[Character, EvenIfOut()]
Payer = Annotated[Camp, ChosenBy(GAME_MASTER), Default(lambda by: by and by.side)]


class Peril(Term):
    ESCALATION = "escalation", "Escalade"
    CIRCUMSTANCES = "circumstances", "Circonstances périlleuses", "Perilous circumstances"
    ARRIVAL = "arrival", "Entrée en scène d'un adversaire", "An enemy appears or acts"


class Scheme(Term):
    ENVIRONMENT = "environment", "Effet environnemental"
    DIFFICULTY = "difficulty", "Augmenter la difficulté", "A harder test"
    RIVAL_HOUSE = "rival_house", "Action d'une Maison rivale", "Rival House"


@rule(
    account="A session begins",
    rulings=[Ruling("Momentum starts each session at 0. Determination is topped up to 1.")],
)
def start_session(
    scene: Scene,
    players: Annotated[int | None, Between(1, 20), Label("Players, if not all")] = None,
) -> Scene:
    """The game master starts with {threat_a_player} Threat for each player, and each hero with
    1 Determination. These introductory rules have no experience, and no advancement."""
    heroes = [c for c in scene.characters if c.side is Camp.PLAYERS and c.stature is Stature.MAJOR]
    scene = scene.having(*(c.changed(determination=max(c.determination, 1)) for c in heroes))
    count, share = players or len(heroes), THREAT_A_PLAYER.value
    each = phrase("{each} a player, for {count:player|players}", each=share, count=count)
    threat = share * count
    reason("Threat starts at {threat}: {each}.", threat=threat, each=each, of=())
    reason("Momentum starts at 0, and each hero has at least 1 Determination.", of=())
    event("The game master has {count} Threat, and the players no Momentum.", count=threat)
    return scene.changed(threat=threat, momentum=0, fresh_momentum=0, tests=())


@rule(title="Bank Momentum", account="Momentum is banked", follows=["fresh_momentum"])
def bank_momentum(scene: Scene) -> Scene:
    """Save what is left of the last test's Momentum. The players' pool holds {most_momentum},
    and an enemy's surplus becomes Threat. The next test does this by itself."""
    if not scene.fresh_momentum:
        raise RpgkitError("There is no fresh Momentum to bank.")
    return scene.banked()


@rule(title="Gain Momentum", account="The players gain {amount} Momentum")
def gain_momentum(
    scene: Scene, amount: Amount = 1, fresh: Annotated[bool, Label("As fresh Momentum")] = False
) -> Scene:
    """Add to the players' pool, up to {most_momentum}, as when the game master has no answer to a
    question."""
    if not fresh:
        return scene.gaining_momentum(("", amount))
    ours = scene if scene.fresh_side is Camp.PLAYERS else scene.banked()
    held = phrase("{n} before"), ours.fresh_momentum
    total = reason("Fresh Momentum stands at {total}", held, ("", amount), of=())
    event("The players have {count} fresh Momentum.", count=total)
    return ours.changed(fresh_momentum=total, fresh_side=Camp.PLAYERS)


@rule(
    title="Gain Determination",
    actor="",
    account="{who} gains Determination",
    rulings=[
        Ruling(
            "Our source never says how Determination is gained. Award it as you see fit, as "
            "when a character acts on a statement at a cost."
        )
    ],
)
def gain_determination(scene: Scene, who: Anyone) -> Scene:
    """A character gains a point of Determination, and can hold {most_determination}."""
    if who.determination >= MOST_DETERMINATION.value:
        raise RpgkitError(
            "{name} already holds {count} Determination.", name=who.name, count=who.determination
        )
    held = phrase("{n} before"), who.determination
    total = reason("{name} has {total} Determination", held, ("", 1), name=who, of=())
    event("{name} has {total} Determination", name=who, total=total)
    return scene.having(who.changed(determination=total))


@rule(title="Ask questions", account="The game master is questioned", actor="by")
def ask(
    scene: Scene, questions: Annotated[Amount, Bought()] = 1, by: Decider = None
) -> Turn[Scene]:
    """Each Momentum buys an honest answer from the game master."""
    side = by.side if by else Camp.PLAYERS
    reason("Each Momentum buys one answer.", of=())
    paid = scene.paying(side, questions)
    # A point goes back where it came from, since a full pool would lose a fresh one.
    refund = gain_momentum.invite(fresh=paid.fresh_momentum < scene.fresh_momentum)
    call = translate("For each question that has no answer, give the Momentum back.")
    reminders = [Reminder(call, refund)] if side is Camp.PLAYERS else []
    return Turn(sure(None), lambda _: paid, reminders=reminders)


@rule(
    title="Create, change or remove a trait",
    account="The scene changes",
    actor="by",
    rulings=[
        IN_THREAT,
        Ruling("A trait that replaces a permanent one is new, and must be made permanent too."),
    ],
    upfront=["side", "old", "new", "permanent"],
)
def change_trait(
    scene: Scene,
    by: Decider = None,
    side: Payer = Camp.PLAYERS,
    old: Annotated[str | None, Among(lambda scene: scene.traits), Label("Trait to remove")] = None,
    new: Annotated[str, Label("Trait to add")] = "",
    permanent: bool = False,
) -> Scene:
    """Make a fact about the scene true, different or false, for 2 Momentum or 2 Threat. For 2 more,
    a new one outlasts the scene."""
    require_name(new if permanent else old or new)
    if new in scene.traits:
        raise RpgkitError("The scene already has this trait: {name}.", name=new)
    traits = _swapping(scene.traits, old, new)
    lasting = [trait for trait in scene.lasting_traits if trait not in (old, new)]
    paid = scene.paying(side, _price(TRAIT_PRICE, permanent))
    if old:
        event("The scene loses the trait “{trait}”.", trait=old)
    if new:
        event("The scene gains the trait “{trait}”.", trait=new)
    return paid.changed(traits=traits, lasting_traits=[*lasting, new] if permanent else lasting)


def _price(usual: int, permanent: bool) -> int:
    if not permanent:
        return usual
    lasting = phrase("{n} to make it permanent"), PERMANENCE_PRICE
    return reason("The price is {total}", ("", usual), lasting, of=())


def _passing_traits(scene: Scene) -> list[str]:
    return [trait for trait in scene.traits if trait not in scene.lasting_traits]


@rule(
    title="Make a trait permanent",
    account="“{trait}” will outlast the scene",
    actor="by",
    upfront=["trait", "side"],
)
def keep_trait(
    scene: Scene,
    trait: Annotated[str, Among(_passing_traits)],
    by: Decider = None,
    side: Payer = Camp.PLAYERS,
) -> Scene:
    """For 2, a trait of this scene outlasts it."""
    paid = scene.paying(side, PERMANENCE_PRICE)
    return paid.changed(lasting_traits=(*scene.lasting_traits, trait))


def _require_new(who: Character, complication: str) -> None:
    """A second complication of the same name would hinder no more than the first."""
    if complication in who.complications:
        raise RpgkitError(
            "{name} already suffers from {complication}. Name a different one.",
            name=who.name,
            complication=complication,
        )


def _swapping(traits: tuple[str, ...], old: str | None, new: str) -> list[str]:
    kept = [trait for trait in traits if trait != old]
    return [*kept, new] if new else kept


@rule(
    title="Inflict or remove a complication",
    account="Things change for {who}",
    actor="by",
    upfront=["who", "old", "new", "side"],
    rulings=[
        IN_THREAT,
        Ruling("A trait that harms a character is written among their complications."),
    ],
)
def change_complication(
    scene: Scene,
    who: Anyone,
    old: Annotated[
        str | None,
        Among(lambda who: who.complications),
        Label("Complication to lift"),
    ] = None,
    new: Annotated[str, Label("Complication to inflict")] = "",
    side: Annotated[
        Camp | None, Label("Paid by, if not the side that gains"), ChosenBy(GAME_MASTER)
    ] = None,
    by: Decider = None,
) -> Scene:
    """For 2 Momentum or 2 Threat, a character loses a complication, suffers one, or has one
    changed into another."""
    require_name(old or new)
    _require_new(who, new)
    gaining = who.side if old else who.side.other
    payer = side or (by.side if by else gaining)
    changed = who.changed(complications=_swapping(who.complications, old, new))
    paid = scene.paying(payer, TRAIT_PRICE)
    if old:
        event("{name} is rid of “{trait}”.", name=who, trait=old)
    if new:
        event("{name} suffers “{trait}”.", name=who, trait=new)
    return paid.having(changed)


@rule(
    title="Create an asset",
    account="{who} gains {name}",
    rulings=[Ruling("An asset made in play has quality 0."), IN_THREAT, FIXED_DEFENCE],
    upfront=["name", "defensive"],
)
def create_asset(
    scene: Scene,
    who: Character,
    name: str = "",
    tangible: bool = True,
    defensive: bool = False,
    permanent: bool = False,
) -> Scene:
    """For 2, a character gains an asset until the scene ends. For 2 more, they keep it."""
    asset = Asset(
        name=require_name(name), tangible=tangible, defensive=defensive, temporary=not permanent
    )
    paid = scene.paying(who.side, _price(ASSET_PRICE, permanent))
    if permanent:
        event("It will outlast the scene.")
    else:
        event("It lasts until the scene ends.")
    return paid.having(who.gaining(asset))


@rule(title="Make an asset permanent", account="{who} keeps {asset} for good")
def keep_asset(
    scene: Scene,
    who: Character,
    asset: Annotated[str, Among(lambda who: [a.name for a in who.assets if a.temporary])],
) -> Scene:
    """For 2, an asset made in this scene outlasts it."""
    kept = replacing(who.assets, asset, named(who.assets, asset).changed(temporary=False))
    return scene.paying(who.side, PERMANENCE_PRICE).having(who.changed(assets=kept))


def _not_theirs(by: Character | None, follow_up: Setback) -> str:
    if not by or by.name in (follow_up.who, *follow_up.helpers):
        return ""
    return translate("{name} does not share that complication.", name=by.name)


@rule(
    title="Buy off a complication",
    account="{who} is spared a complication",
    actor="by",
    upfront=["who"],
)
def buy_off(
    scene: Scene,
    by: Annotated[Decider, EvenIfOut()] = None,
    *,
    who: Annotated[Unsettled, Unless(_not_theirs)],
) -> Scene:
    """Ignore a complication that was just rolled. The players add {buy_off_price} Threat, and the
    game master spends as much for an enemy."""
    price = BUY_OFF_PRICE.value
    paid = scene.paying(scene[who.who].side, price, in_threat=price)
    return paid.settling(who.who)


@rule(
    title="Suffer a complication",
    account="{who} suffers a complication",
    rulings=[Ruling("An asset lost to a complication goes as if it had been targeted.")],
)
def suffer_complication(
    scene: Scene,
    who: Unsettled,
    name: str = "",
    task: Annotated[
        str | None, Among(open_tasks), Label("Or lengthen a task"), ChosenBy(GAME_MASTER)
    ] = None,
    asset: Annotated[
        str | None,
        Among(lambda scene, who: names(scene[who.who].usable_assets)),
        Label("Or lose an asset"),
    ] = None,
) -> Scene:
    """Name a complication that was just rolled, as a trait that hinders. The game master may
    instead add a point to a task's requirement, or take an asset away."""
    if sum(map(bool, (name, task, asset))) > 1:
        raise RpgkitError("One complication does one thing. Choose a name, a task or an asset.")
    sufferer: Character = scene[who.who]
    involved = sufferer.name, *who.helpers
    scene = scene.settling(sufferer.name)
    reason("This settles one of {name}'s complications.", name=sufferer, of=())
    if asset:
        event("{name} loses the use of {asset}.", name=sufferer, asset=asset)
        return scene.having(sufferer.losing(named(sufferer.assets, asset)))
    if task:
        old = named(scene.tasks, task)
        terms = (phrase("{n} before"), old.requirement), ("", 1)
        goal = reason("“{task}” now needs {total} points", *terms, task=task, of=())
        event("“{task}” now needs {total} points", task=task, total=goal)
        longer = old.changed(requirement=goal)
        return scene.changed(tasks=replacing(scene.tasks, task, longer))
    _require_new(sufferer, require_name(name))
    victims = [c for c in scene.characters if c.name in involved and name not in c.complications]
    for victim in victims:
        event("{name} suffers “{trait}”.", name=victim, trait=name)
    return scene.having(*(c.changed(complications=(*c.complications, name)) for c in victims))


@rule(title="Add Threat", account="The danger grows")
def add_threat(scene: Scene, reason: Peril = Peril.ESCALATION, amount: Amount = 1) -> Scene:
    """A reckless act adds 1 Threat, and a dangerous place 1 or 2. Some enemies bring their own."""
    most = {Peril.ESCALATION: 1, Peril.CIRCUMSTANCES: 2}.get(reason, amount)
    if amount > most:
        raise RpgkitError("{reason} adds {most} Threat at most.", reason=reason.label, most=most)
    return scene.gaining_threat((reason, amount))


@rule(title="Spend Threat", account="The game master makes trouble")
def spend_threat(
    scene: Scene,
    reason: Scheme = Scheme.ENVIRONMENT,
    amount: Annotated[
        Amount, Default(lambda reason: THREAT_A_STEP if reason is Scheme.DIFFICULTY else 1)
    ] = 1,
) -> Turn[Scene]:
    """Trouble from the surroundings costs what the game master sees fit. A rival House steps in
    for 1 Threat, and each step of difficulty added to a test costs 2."""
    if reason is Scheme.DIFFICULTY and amount % THREAT_A_STEP:
        raise RpgkitError(
            "Each step of difficulty costs 2 Threat, so {amount} is odd.", amount=amount
        )
    if reason is Scheme.RIVAL_HOUSE and amount != 1:
        raise RpgkitError("A rival House steps in for exactly 1 Threat.")
    paid = scene.paying(Camp.OPPOSITION, amount)
    if reason is Scheme.DIFFICULTY:
        call = translate(
            "This only pays. A test's own “Difficulty bought with Threat” pays and raises it "
            "at once."
        )
    else:
        call = translate(
            "This only pays. Say what happens, and add any trait or character that it brings."
        )
    return Turn(sure(None), lambda _: paid, reminders=[Reminder(call)])


@rule(
    title="End the scene",
    account="The scene ends",
    rulings=[
        Ruling("Complications and harm end with the scene. The defeated stay so until edited."),
        Ruling("An unfinished task goes on into the next scene."),
    ],
)
def end_scene(scene: Scene) -> Scene:
    """The players lose {momentum_lost} Momentum. The scene's traits, zones and temporary assets go,
    and assets that were set aside come back."""
    scene = scene.banked().having(*(who.after_scene() for who in scene.characters))
    fading = phrase("{n} as the scene ends"), -min(scene.momentum, MOMENTUM_LOST.value)
    held = phrase("{n} before"), scene.momentum
    pool = reason("The pool holds {total} Momentum", held, fading, of=())
    event("Harm and complications are cleared, and the players keep {count} Momentum.", count=pool)
    return scene.changed(
        momentum=pool,
        tasks=[task for task in scene.tasks if task.name in open_tasks(scene)],
        traits=[trait for trait in scene.traits if trait in scene.lasting_traits],
        setbacks=(),
        zones=(),
        conflict=None,
        defeats=(),
        facing=(),
        tests=(),
    )
