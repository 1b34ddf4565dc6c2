"""Every word that Sphinx's scripts add to a page, with its French."""

from rpgkit.language import current_language

FRENCH = {
    "Learn": "Apprendre",
    "For authors": "Pour les auteurs (en anglais)",
    "Reference": "Référence",
    "Show the code": "Voir le code",
    "Hide the code": "Masquer le code",
    "Print this screen": "Imprimer cet écran",
    "Rules of {game}": "Règles de {game}",
    (
        "A **calculation** gives a value, and a **check** throws dice: call them. "
        "A **move** changes a game: give it to `game.play`. "
        "The examples use the ready-made characters."
    ): (
        "Un **calcul** donne une valeur, et un **jet** lance des dés : appelez-les. "
        "Une **action** modifie une partie : donnez-la à `game.play`. "
        "Les exemples utilisent les personnages prêts à jouer."
    ),
    "Lesson: {link}": "Leçon : {link}",
    "Example": "Exemple",
    "after: {moves}": "après : {moves}",
    "in the middle of a game": "en cours de partie",
    "One roll": "Un lancer",
    "Parameters": "Paramètres",
    "Other names": "Autres noms",
    "Python names": "Noms Python",
    "These names are public, with the rules of each game. Everything else may change.": (
        "Ces noms sont publics, ainsi que les règles de chaque jeu. Tout le reste peut changer."
    ),
    "Fields: {names}": "Champs : {names}",
}


def say(english: str, /, **values: object) -> str:
    """Words from the table above, in the current language."""
    french = FRENCH[english]
    return (french if current_language() == "fr" else english).format(**values)
