"""The rulebook's lists of weapons, armour, creatures and societies."""

from rpgkit.rules import DAY, MINUTE, Term


class WeaponClass(Term):
    A = "a", "A"
    B = "b", "B"
    C = "c", "C"
    D = "d", "D"
    E = "e", "E"
    F = "f", "F"
    G = "g", "G"
    H = "h", "H"


class Weapon(Term):
    FISTS = "fists", "Poings"
    FEET = "feet", "Pieds"
    STAFF = "staff", "Bâton"
    STONE = "stone", "Pierre"
    SWORD = "sword", "Épée"
    BOW = "bow", "Arc"
    PISTOL = "pistol", "Pistolet"
    RIFLE = "rifle", "Fusil"
    NEEDLER = "needler", "Pistolet à aiguilles"
    LASER = "laser", "Laser"
    STUNNER = "stunner", "Étourdisseur"
    PARALYSER = "paralyser", "Paralyseur"
    KARATAPOIGNE = "karatapoigne", "Karatapoigne"
    ANTIGRAV = "antigrav", "Antigrav"

    @property
    def tech_level(self) -> int:
        """The list holds two weapons of each level, after the two that need none."""
        return self.rank // 2


class Armour(Term):
    CLOTHES = "clothes", "Vêtements"
    LEATHER = "leather", "Cuirs"
    VEST = "vest", "Gilet pare-balles", "Bulletproof vest"
    PLATE = "plate", "Armure"
    ARMOURED_SUIT = "armoured_suit", "Combinaison blindée"
    ANTILASER_SUIT = "antilaser_suit", "Combinaison antilaser"
    ANTIGRAV_SUIT = "antigrav_suit", "Combinaison antigravité"


class Height(Term):
    LOW = "low", "Bas"
    MIDDLE = "middle", "Moyen"
    HIGH = "high", "Haut"


class Footing(Term):
    """In order of the foes that it lets in, from 1."""

    CORRIDOR = "corridor", "Couloir"
    CORNER = "corner", "Coin"
    WALL = "wall", "Dos au mur", "Back to the wall"
    OPEN = "open", "Terrain découvert", "In the open"

    @property
    def openings(self) -> int:
        return self.rank + 1


class Diet(Term):
    OMNIVORE = "omnivore", "Omnivore"
    CARNIVORE = "carnivore", "Carnivore"
    HERBIVORE = "herbivore", "Herbivore"


class Behaviour(Term):
    ATTACKS = "attacks", "Attaque sans provocation"
    ATTACKS_IF_PROVOKED = "attacks_if_provoked", "Attaque si provocation"
    FLEES = "flees", "Fuite sans provocation"
    FLEES_IF_PROVOKED = "flees_if_provoked", "Fuite après provocation"
    FLEES_THEN_ATTACKS = "flees_then_attacks", "Fuite, puis attaque"


class Appearance(Term):
    """Rows 2 to 12."""

    MINERAL = "mineral", "Minéral"
    PLANT = "plant", "Végétal"
    INSECTOID = "insectoid", "Insectoïde"
    REPTILIAN = "reptilian", "Reptilien"
    ANIMAL = "animal", "Animal"
    HUMAN = "human", "Humain"
    HUMANOID = "humanoid", "Humanoïde"
    MECHANOID = "mechanoid", "Mécanoïde"
    GEOMETRIC = "geometric", "Géométrique"
    ENERGY = "energy", "Énergétique"
    VARIABLE = "variable", "Variable"


class Culture(Term):
    DIVERSE = "diverse", "Diverse"
    MYSTIC = "mystic", "Mystique"
    WARRIOR = "warrior", "Guerrière"
    MERCHANT = "merchant", "Marchande"
    TEKNO = "tekno", "Tekno"
    NAVYBORG = "navyborg", "Navyborg"


class Attitude(Term):
    FRIENDLY = "friendly", "Amicale"
    NEUTRAL = "neutral", "Neutre"
    HOSTILE = "hostile", "Hostile"


class Regime(Term):
    """Rows 2 to 12."""

    ANARCHY = "anarchy", "Anarchie"
    TRIBALISM = "tribalism", "Tribalisme"
    COMMUNITY = "community", "Communauté"
    MONARCHY = "monarchy", "Monarchie"
    BUREAUCRACY = "bureaucracy", "Bureaucratie"
    DEMOCRACY = "democracy", "Démocratie"
    TECHNOCRACY = "technocracy", "Technocratie"
    DICTATORSHIP = "dictatorship", "Dictature"
    THEOCRACY = "theocracy", "Théocratie"
    OLIGARCHY = "oligarchy", "Oligarchie"
    IMPERIALISM = "imperialism", "Impérialisme"

    @property
    def level(self) -> int:
        return self.rank + 2


class Condition(Term):
    FIT = "fit", "Valide"
    STUNNED = "stunned", "Étourdi"
    KNOCKED_OUT = "knocked_out", "Assommé"
    COMA = "coma", "Coma", "In a coma"
    DEAD = "dead", "Mort"


class Location(Term):
    """By height, then by precision."""

    LEG = "leg", "Jambe"
    BELLY = "belly", "Bas-ventre"
    KNEE = "knee", "Genou, aine…", "Knee, groin…"
    ARM = "arm", "Bras"
    TORSO = "torso", "Torse"
    HAND = "hand", "Main, cœur…", "Hand, heart…"
    SHOULDER = "shoulder", "Épaule"
    HEAD = "head", "Tête"
    EAR = "ear", "Oreille, cou…", "Ear, neck…"


class Sway(Term):
    FREE = "free", "Libre"
    SHAKEN = "shaken", "Ébranlé"
    CONVINCED = "convinced", "Convaincu"
    SUBJUGATED = "subjugated", "Aveuglé"


HIGHEST = 6


class Discipline(Term):
    TELEKINESIS = "telekinesis", "Télékinésie"
    TELEPATHY = "telepathy", "Télépathie"
    AWARENESS = "awareness", "Conscience"


class Trance(Term):
    THERMAL = "thermal", "Insensibilité thermique", "Proof against heat and cold"
    SUSPENDED = "suspended", "Animation suspendue", "Suspended animation"

    def seconds(self, strength: int) -> int:
        """It lasts a minute, or a day, for each point of Strength."""
        return max(strength, 1) * (DAY if self is Trance.SUSPENDED else MINUTE)


class Guild(Term):
    NONE = "none", "Aucune", "No guild"
    PRIEST = "priest", "Prêtre"
    SOLDIER = "soldier", "Soldat"
    MERCHANT = "merchant", "Marchand"
    NAVYBORG = "navyborg", "Navyborg"
    TEKNO = "tekno", "Tekno"


class Skill(Term):
    """The skills that the game master's book names."""

    DRIVING_1 = "driving_1", "Conduite NT 1"
    DRIVING_2 = "driving_2", "Conduite NT 2"
    DRIVING_3 = "driving_3", "Conduite NT 3"
    DRIVING_4 = "driving_4", "Conduite NT 4"
    DRIVING_5 = "driving_5", "Conduite NT 5"
    DRIVING_6 = "driving_6", "Conduite NT 6"
    TELEKINESIS = "telekinesis", "Télékinésie"
    TELEPATHY = "telepathy", "Télépathie"
    DISGUISE = "disguise", "Déguisement"
    AWARENESS = "awareness", "Conscience"
    MEDICINE = "medicine", "Médecine"
    TACTICS = "tactics", "Tactique"
    UNARMED_COMBAT = "unarmed_combat", "Combat à mains nues"
    COMMAND = "command", "Commandement"
    CLOSE_COMBAT = "close_combat", "Combat au contact"
    RANGED_COMBAT = "ranged_combat", "Combat à distance"
    BRIBERY = "bribery", "Corruption"
    LANGUAGES = "languages", "Langages E.T."
    HAGGLING = "haggling", "Marchandage"
    HYPNOTISM = "hypnotism", "Hypnotisme"
    VALUATION = "valuation", "Estimation"
    WEAPON_PROSTHESIS = "weapon_prosthesis", "Prothèse-arme"
    SUIT = "suit", "Combinaison"
    ROBOT_COMBAT = "robot_combat", "Combat robot"
    REPAIR_PROSTHESIS = "repair_prosthesis", "Prothèse-répar"
    CONVERSION = "conversion", "Conversion"
    ADMINISTRATION = "administration", "Administration"
    MECHANICS = "mechanics", "Mécanique"
    REPAIR_4 = "repair_4", "Réparation NT 4"
    COMPUTING = "computing", "Informatique"
    ROBOTICS = "robotics", "Robotique"
    SEDUCTION = "seduction", "Séduction"
    FAITH = "faith", "Foi"
    LOGIC = "logic", "Logique"
