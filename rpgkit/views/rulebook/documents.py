"""Documents and prepared scenes, as they read and as they print."""

from rpgkit.language import translate
from rpgkit.rules import Character, Diagram, Document, PreparedScene
from rpgkit.rules.rulebook.system import home_of
from rpgkit.rules.values.records import fields_of
from rpgkit.views.drawing.blocks import Block, Columns, Facts, Fold, Heading, Paragraph
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.rulebook.sheets import describe_character


def describe_prepared(prepared: PreparedScene, *, whole: bool = False) -> list[Block]:
    """With `whole`, the cast is not folded: paper and terminals cannot open a fold."""
    blocks: list[Block] = [Heading(prepared.title, translate("Prepared scene"))]
    fields = fields_of(type(prepared))
    if prepared.read_aloud:
        blocks += [
            Heading(fields["read_aloud"].label, minor=True),
            Paragraph(prepared.read_aloud, "marked"),
        ]
    if prepared.notes:
        blocks += [Heading(translate("For your eyes only"), minor=True), Paragraph(prepared.notes)]
    pieces = [
        (fields[name].label, piece.name if isinstance(piece, Document) else text_of(piece))
        for name, piece in prepared.pieces.items()
    ]
    blocks += [Facts(pieces)] if pieces else []
    for who in prepared.cast:
        name, sheet = text_of(who), describe_character(who)[1:]
        blocks += [Heading(name), *sheet] if whole else [Fold(name, sheet)]
    return blocks


def describe_document(document: Document, *, whole: bool = False) -> list[Block]:
    """Narrow tables that follow one another stand side by side."""
    blocks: list[Block] = [Heading(document.name, home_of(document)[0].title)]
    for part in document.page() if whole else document.overview():
        if isinstance(part, Diagram) or part.columns[2:]:
            blocks.append(part)
        elif isinstance(last := blocks[-1], Columns) and not last.parts[1:]:
            blocks[-1] = Columns([*last.parts, [part]])
        else:
            blocks.append(Columns([[part]]))
    return blocks


def describe_in_full(record: Character | Document | PreparedScene) -> list[Block]:
    if isinstance(record, PreparedScene):
        return describe_prepared(record, whole=True)
    if isinstance(record, Document):
        return describe_document(record, whole=True)
    return describe_character(record)
