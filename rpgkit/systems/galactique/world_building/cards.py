"""A world's card: all that the rules say of it, in the order that a visitor finds it out."""

from collections.abc import Iterator

from rpgkit.rules import Report, translate
from rpgkit.systems.galactique.resolution import Characteristic
from rpgkit.systems.galactique.world_building import civilisations, creatures, planets
from rpgkit.systems.galactique.world_building.planets import Life
from rpgkit.systems.galactique.world_building.worlds import World, rarity_of

Row = tuple[str, object]


def world_card(world: World, letter: str, routes: list[str]) -> Report:
    rows = [*_ground(world)]
    if world.civilised:
        rows += _people(world)
    if routes:
        rows.append((translate("Routes"), ", ".join(routes)))
    if world.life is not Life.NONE:
        rows += _fauna(world)
    if world.notes:
        rows.append((translate("Notes"), world.notes))
    rare = rarity_of(world)
    told = translate(
        "1 world in {count}, exactly {share}", count=_spaced(rare.one_in or 0), share=rare.exactly
    )
    told = told if rare.one_in else translate("The dice never give this world.")
    rows.append((translate("Rarity"), _marked(told, rare.house_table)))
    square = translate("Column {column}, row {row}", column=world.column, row=world.row)
    note = translate("* House table") if any(str(v).endswith(" *") for _, v in rows) else ""
    return Report(f"{letter} · {world.name}", ("", square), rows, note)


def _marked(text: str, house_table: bool) -> str:
    return f"{text} *" if house_table else text


def _spaced(number: int) -> str:
    return f"{number:,}".replace(",", "\u202f")


def _ground(world: World) -> Iterator[Row]:
    planet = world.planet
    air = planets.air(planet.atmosphere)
    size = f"{world.size} ({_spaced(planet.kilometres)} km, {planet.gravity} g)"
    yield translate("Planets"), str(world.planets)
    yield translate("Size"), size + ", " + translate("likely a moon") if planet.moon else size
    yield translate("Oceans"), f"{10 * world.oceans} %"
    breath = f"{planet.atmosphere} ({air.air}, {air.precaution.lower()})"
    yield translate("Atmosphere"), _marked(breath, air.house_table)
    yield translate("Life"), world.life


def _people(world: World) -> Iterator[Row]:
    level, attitude = world.tech_level, world.attitude
    yield translate("Tech level"), f"{level} ({civilisations.technology_of(level).age.label})"
    if world.has_aliens:
        yield translate("Species"), _body(world.appearance.label, world.build)
        scores = creatures.alien_characteristics(level, world.mind, world.build)._asdict()
        told = (f"{Characteristic(name).label} {score}" for name, score in scores.items())
        yield translate("Characteristics"), ", ".join(told)
    else:
        yield translate("Species"), translate("Human colony")
    yield translate("Population"), _spaced(civilisations.population(world.size, level).people)
    favoured = civilisations.favoured_characteristic(world.culture)
    culture = world.culture.label + (f" ({favoured.label})" if favoured else "")
    yield translate("Culture"), _marked(culture, world.house_table)
    yield translate("Attitude"), _marked(attitude.label, world.house_table)
    yield translate("Regime"), f"{world.regime.label} ({world.regime.level})"
    if goods := ", ".join(dict.fromkeys(map(translate, world.resources[:level]))):
        yield translate("Resources"), _marked(goods, world.house_table)
    arms = civilisations.armament(level, attitude)._asdict()
    levels = translate("soldiers {soldiers}, police {police}, civilians {civilians}", **arms)
    yield translate("Armament"), _marked(levels, world.house_table)
    yield (
        translate("Local law"),
        _marked(civilisations.local_law(attitude).label, world.house_table),
    )
    yield translate("Port"), civilisations.port(level)


def _fauna(world: World) -> Iterator[Row]:
    for number, animal in enumerate(world.animals, 1):
        beast = creatures.beast(*(value for _, value in animal))
        kind = f"{beast.appearance.label}, {beast.movement.label.lower()}"
        figures = translate("Strength {strength}, armour {armour}", **beast._asdict())
        yield f"{number}.\u00a0{beast.diet.label}", _body(f"{kind}, {figures}", beast.build)


def _body(start: str, build: int) -> str:
    body = creatures.physique(build)
    figures = translate("{length}, {weight}, Endurance {endurance}", **body._asdict())
    return _marked(f"{start}, {figures}", body.house_table)
