"""An `export` clause as a node: its format, where it goes, and which rows it takes."""

import re
from dataclasses import replace

from tabhand.intent.tree import Do, Export, Format
from tabhand.language.clauses import Clause
from tabhand.language.scope import pages_in
from tabhand.language.steps import source_of
from tabhand.text.lexicon import FILLERS
from tabhand.text.words import fold, words

_FORMAT = re.compile(
    r"(?<![a-z0-9_/-])(?:(?P<name>[\w-]+)\.(?=csv|json|xlsx)|\.)?(?P<format>json|tsv|csv|excel|xlsx?"
    r"|spreadsheet|sheets?|tabellenkalkulation|hoja de calculo|tableur|电子表格)(?![a-z])"
)
_CLIPBOARD = re.compile(r"clip ?board|zwischenablage|portapapeles|presse.papier|剪[贴切]板")
_COPIES = re.compile(r"\b(?:copy|kopier\w*|copi[ae]\w*)\b|复制")
_POINTS = re.compile(
    r"\b(?:table|list|rows|grid|results|tabelle|liste|zeilen|tabla|lista|filas|tableau|lignes"
    r"|this|these|those|diese[nrs]?|est[ao]s?|ce|cette|ces)\b|表格?|列表|这[个些张]?"
)


def export_of(clause: Clause) -> Export:
    text = fold(clause.text)
    named = _FORMAT.search(fold(clause.joined("V"))) or _FORMAT.search(text)
    said = named["format"] if named else ""
    to_clipboard = bool(
        _CLIPBOARD.search(text) or (_COPIES.search(text) and said in ("", "csv", "json", "tsv"))
    )
    kind: Format = "json" if said == "json" else "tsv" if to_clipboard and said != "csv" else "csv"
    kind = "xlsx" if said not in ("", "csv", "json", "tsv") and not to_clipboard else kind
    about = clause.stretch("TRKOX")
    for value in clause.all("V"):
        about = about.replace(value, " ")
    about = pages_in(fold(about or clause.joined("P")))[1]
    about = " ".join(_POINTS.sub(" ", about).split())
    # The verb is in no span, so the site's own control is named by all that is left of the clause.
    own = Do(clause.text, source=replace(source_of(clause), gist=clause.text))
    return Export(
        kind,
        to_clipboard,
        "" if set(words(about)) <= FILLERS else about,
        own,
        pages_in(text)[0],
        (named["name"] or "") if named else "",
        bool(_POINTS.search(text)),
        bool(said),
    )
