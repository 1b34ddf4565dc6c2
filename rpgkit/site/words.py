"""What a site's pages say before Python is there to say it."""

from rpgkit.language import speaking, translate


def words_in(language: str) -> dict[str, str]:
    with speaking(language):
        return {
            "loading": translate("Loading: {done} of {total} MB"),
            "starting": translate("Starting…"),
            "running": translate("Running the page: {done} of {total}"),
            "failed": translate("This page could not start. Reload it to try again."),
            "broken": translate("Part of this page could not run, so some cards stay still."),
            "none": translate("This page has nothing to press. The next ones will come alive."),
            "still": translate("Turn live cards off"),
            "refused": translate(
                "This browser refuses to store anything for this site. "
                "Download what you want to keep."
            ),
            "edited": translate("This is your edited copy of the page."),
            "own": translate("This notebook is yours, so it runs only when you say."),
            "run": translate("Run the cells"),
            "restore": translate("Drop my edits"),
            "sure": translate("Drop your edits, and open the book's own page?"),
            "close": translate("Close"),
            "lab": translate("Dice lab"),
            "book": translate("Back to the book"),
            "lessons": translate("This game's lessons"),
        }
