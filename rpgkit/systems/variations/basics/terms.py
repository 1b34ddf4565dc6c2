"""The game's short lists of words."""

from rpgkit.rules import Term


class Characteristic(Term):
    STRENGTH = "strength", "Puissance"
    VITALITY = "vitality", "Vitalité"
    DEXTERITY = "dexterity", "Adresse"
    CELERITY = "celerity", "Célérité"
    DISCERNMENT = "discernment", "Discernement"
    EGO = "ego", "Moi"
    INSPIRATION = "inspiration", "Inspiration"
    SOCIAL = "social", "Social"


class PowerLevel(Term):
    INCAPABLE = "incapable", "Incapable"
    AVERAGE = "average", "Moyen"
    CAPABLE = "capable", "Capable"
    HEROIC = "heroic", "Héroïque"
    SUPERHEROIC = "superheroic", "Superhéroïque"
    STELLAR = "stellar", "Stellaire"


class Ability(Term):
    """The derived abilities that an adjustment can reach."""

    CONSCIOUSNESS = "consciousness", "Conscience", "Conscience"
    BOXES = "boxes", "Cases d'EDS", "Wound boxes"
    ACTIONS = "actions", "Rangs d'action", "Action ranks"


class Sense(Term):
    SIGHT = "sight", "Vision"
    HEARING = "hearing", "Ouïe"
    SMELL = "smell", "Odorat"
    TASTE = "taste", "Goût"
    TOUCH = "touch", "Toucher"
    RADIO = "radio", "Radio"
    SPACE = "space", "Spatial"
    MIND = "mind", "Psychique (sens)"


class WeaponGroup(Term):
    NO_GROUP = "no_group", "Sans catégorie"
    UNARMED = "unarmed", "Corps à corps"
    MARTIAL_ARTS = "martial_arts", "Art martial"
    EDGED = "edged", "Taille"
    BLUNT = "blunt", "Impact"
    POLEARMS = "polearms", "Hast"
    THROWN = "thrown", "Jet"
    BOWS = "bows", "Projectiles"
    UNUSUAL_WEAPONS = "unusual_weapons", "Armes inhabituelles"
    FIREARMS = "firearms", "Feu général"
    SNIPER_RIFLES = "sniper_rifles", "Précision"
    HEAVY_WEAPONS = "heavy_weapons", "Feu lourd"
    INDIRECT_FIRE = "indirect_fire", "Indirectes"
    FLAMETHROWERS = "flamethrowers", "Lance-flamme"
    ARTILLERY = "artillery", "Artillerie"


class Manoeuvre(Term):
    STRIKE = "strike", "Attaque"
    DEFENSIVE_STRIKE = "defensive_strike", "Attaque défensive"
    KILLING_STRIKE = "killing_strike", "Attaque mortelle"
    OFFENSIVE_STRIKE = "offensive_strike", "Attaque offensive"
    DISARM = "disarm", "Désarmement"
    EVADE = "evade", "Esquive"
    PARRY = "parry", "Parade"
    THROW = "throw", "Projection"
    GRAB = "grab", "Saisie"


class FrameworkKind(Term):
    SYNERGY = "synergy", "Synergie"
    ALTERNATIVE = "alternative", "Alternative"
    POTENTIAL = "potential", "Potentiel"
    CONCEPTION = "conception", "Conception"


class Category(Term):
    LOOKS = "looks", "Aspect"
    BEHAVIOUR = "behaviour", "Comportement"
    ENEMY = "enemy", "Ennemi"
    INFIRMITY = "infirmity", "Infirmité"
    OBLIGATION = "obligation", "Obligations"
    RESPONSIBILITY = "responsibility", "Responsabilité"
    VULNERABILITY = "vulnerability", "Sensibilité"


class Severity(Term):
    NEGLIGIBLE = "negligible", "Négligeable"
    MILD = "mild", "Faible"
    STRONG = "strong", "Forte"
    OVERWHELMING = "overwhelming", "Irrépressible"


class Frequency(Term):
    OCCASIONAL = "occasional", "Épisodique"
    FREQUENT = "frequent", "Élevée"
    CONSTANT = "constant", "Constante"


class Period(Term):
    SECOND = "second", "Rang"
    ACTION = "action", "Rang d'action"
    TURN = "turn", "Tour"
    MINUTE = "minute", "Minute"
    HOUR = "hour", "Heure"
    DAY = "day", "Jour"
    WEEK = "week", "Semaine"
    MONTH = "month", "Mois"
    QUARTER = "quarter", "Trimestre"
    YEAR = "year", "An"
    DECADE = "decade", "Décennie"
    CENTURY = "century", "Siècle"


class Family(Term):
    ATTACK = "attack", "Attaque"
    AFFLICTION = "affliction", "Cécité et paralysie", "Blindness and paralysis"
    ADJUSTMENT = "adjustment", "Ajustement"
    PSYCHIC_FORCE = "psychic_force", "Force psychique"
    TRANSFORMATION = "transformation", "Transformation"
    PROTECTION = "protection", "Protection"
    SPECIAL_DEFENCE = "special_defence", "Défense spéciale"
    MOVEMENT = "movement", "Mouvement"
    IMMEDIATE_MOVEMENT = "immediate_movement", "Mouvement immédiat"
    MAJOR_ALTERATION = "major_alteration", "Altération physique majeure"
    MINOR_ALTERATION = "minor_alteration", "Altération physique mineure"
    PERCEPTION = "perception", "Perception"
    OTHER = "other", "Autres"


class Unit(Term):
    """What the level of a power counts."""

    NONE = "none", "Aucun"
    LEVELS = "levels", "Niveau", "Level"
    DAMAGE_LEVELS = "damage_levels", "Niveau de dommages", "Damage level"
    STRENGTH = "strength", "Puissance"
    FORTIFIED = "fortified", "Fortifiée (DF)", "Fortified (DF)"
    TWO_METRES = "two_metres", "Tranches de 2 m", "Steps of 2 m"
    THREE_METRES = "three_metres", "Tranches de 3 m", "Steps of 3 m"
    FIVE_METRES = "five_metres", "Tranches de 5 m", "Steps of 5 m"
    TEN_METRES = "ten_metres", "Tranches de 10 m", "Steps of 10 m"
    CREATURE_POINTS = "creature_points", "Tranches de 5 PC", "Steps of 5 points"
    RADIUS = "radius", "Niveau de rayon", "Radius level"
    AREA = "area", "Niveau de surface", "Area level"
    MACH = "mach", "Niveau de Mach", "Mach level"
    WARP = "warp", "Niveau de Warp", "Warp level"


class Duration(Term):
    INSTANT = "instant", "Instantanée"
    MAINTAINED = "maintained", "Maintien"
    PERMANENT = "permanent", "Permanente"


class Aim(Term):
    OWNER = "owner", "Possesseur"
    TARGET = "target", "Cible"
    SURROUNDINGS = "surroundings", "Environnement"
    CREATURE = "creature", "Une créature", "A creature"
    ONLOOKERS = "onlookers", "Témoins"


class Reach(Term):
    NONE = "none", "Sans"
    LIMITED = "limited", "Limitée"
    SIGHT = "sight", "Vue"
    UNLIMITED = "unlimited", "Illimitée"


class Framing(Term):
    ANY = "any", "Oui"
    ONCE_IN_A_SYNERGY = "once_in_a_synergy", "Une fois par Synergie", "Once in a Synergy"
    WITH_PERMISSION = "with_permission", "Sur autorisation"
    POTENTIAL_ONLY = "potential_only", "Potentiels uniquement"
    NONE = "none", "Non"


class Need(Term):
    """What a modifier asks of its power. Each label ends the sentence "It needs…"."""

    AIMED = "aimed", "une capacité qui doit toucher", "a power that rolls to hit"
    PHYSICAL_ATTACK = "physical_attack", "une attaque physique", "a physical attack"
    PENETRATING = "penetrating", "une attaque ou une téléportation", "an attack or a teleportation"
    PROTECTIVE = "protective", "une protection", "a protection"
    INSTANT = "instant", "une capacité instantanée", "an instant power"
    MAINTAINED = "maintained", "une capacité à maintenir", "a maintained power"
    PERMANENT = "permanent", "une capacité permanente", "a permanent power"
    LASTING = "lasting", "une capacité qui dure", "a power that lasts"
    PERSONAL = (
        "personal",
        "une capacité réservée à son possesseur",
        "a power that acts on its owner",
    )
    ON_OTHERS = "on_others", "une capacité qui agit sur autrui", "a power that acts on others"
    NO_RANGE = "no_range", "une capacité sans portée", "a power with no range"
    RANGED = "ranged", "une capacité à distance", "a ranged power"
    TRACEABLE = "traceable", "une capacité perceptible", "a power that can be perceived"
    IMPERCEPTIBLE = "imperceptible", "une capacité imperceptible", "an imperceptible power"
    EFFORTLESS = "effortless", "une capacité sans concentration", "a power with no concentration"
    KNOCKS_BACK = "knocks_back", "une capacité qui projette", "a power that knocks back"
    NO_KNOCKBACK = "no_knockback", "une capacité sans projection", "a power with no knockback"
    PSYCHIC_FORCE = "psychic_force", "une force psychique", "a psychic force"
    NOT_PSYCHIC = "not_psychic", "une capacité non psychique", "a power that is not psychic"
    NOT_DEFENCE = "not_defence", "une autre capacité que Défense", "a power other than Defence"
    CONCEPTION = "conception", "une Conception, pas une capacité", "a Conception, not a power"


class Hazard(Term):
    HEAT = "heat", "Chaleur"
    COLD = "cold", "Froid"
    NO_AIR = "no_air", "Manque d'air"
    DROWNING = "drowning", "Noyade"
    ALIEN_AIR = "alien_air", "Air étranger"
    PRESSURE = "pressure", "Pression"
    VACUUM = "vacuum", "Vide"
    RADIATION = "radiation", "Rayonnement"
    DISEASE = "disease", "Maladie"
    POISON = "poison", "Poison"
    AGE = "age", "Âge"
    LACK_OF_SLEEP = "lack_of_sleep", "Manque de sommeil"
    HUNGER = "hunger", "Faim"


class Light(Term):
    DAYLIGHT = "daylight", "Plein jour"
    DIM = "dim", "Pénombre"
    DARK = "dark", "Noir complet"
