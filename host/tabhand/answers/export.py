"""Goals that ask for a list as data."""

import re
from dataclasses import dataclass

from tabhand.answers.asking import Pages, outside_quotes, pages_in, plain
from tabhand.answers.formats import Format

_SPREADSHEET = (
    r"csv|excel|xlsx?|spreadsheet|google sheets?|tabellenkalkulation|hoja de calculo|tableur|电子表格"
)
_FORMAT = re.compile(
    r"(?<![a-z0-9_/-])(?:(?P<name>[\w-]+)\.(?=csv|json|xlsx)|\.)?(?P<format>json|tsv"
    rf"|{_SPREADSHEET})(?![a-z])(?:[ -]?(?:file|format|datei|文件|格式))?"
)
_CLIPBOARD = re.compile(r"\b(?:clip ?board|zwischenablage|portapapeles|presse.papiers?)\b|剪[贴切]板")
_LIST = re.compile(
    r"\b(?:table|list|rows|grid|results|tabelle|liste|zeilen|tabla|lista|filas|tableau|lignes)\b|表格?|列表"
)
_POINTS = re.compile(r"\b(?:this|these|those|diese[nrs]?|est[ao]s?|ce|cette|ces)\b|这[个些张]?")
_COPIES = re.compile(r"^(?:copy|kopiere?|copiar?|copier?)\b|复制")
_EXPORTS = re.compile(r"^(?:export\w*|extract|scrape|dump)\b|导出")
_TAKES = re.compile(
    r"""\b(?:export\w*|extra[ec]\w*|scrape|dump|save|download|convert\w*|turn|make|put|get|grab|give
    |pull|copy|want|need|like|have|speicher\w*|herunterladen|lade|herunter|gib|kopiere?n?|guardar?
    |descargar?|pasar?|dame|copiar?|enregistrer?|telecharger?|copier?)\b|导出|保存|下载|复制
    |转[换成]+""",
    re.VERBOSE,
)
_OPERATES = re.compile(
    r"""^(?:click|press|tap|select|choose|pick|tick|check|set|change|switch|upload|import\w*|attach|open
    |go|delete|remove|rename|type|enter|search|find|filter|sort|create|add|enable|disable
    |turn\ o(?:n|ff)|use|show|view|send|e?mail|reply|share|klick\w*|wahle?|offne|haz|abre|cliquez?
    |ouvre)\b|\b(?:button|link|dropdown|menu|option|format\ (?:to|is)|attachment|and\ (?:click|press
    |send|e?mail|submit))\b|点击|上传|导入|选择""",
    re.VERBOSE,
)
_JOINTS = re.compile(
    r"->|=>|→|\b(?:as|into|to|in|a|an|me|i|'d|it|can|out|data|contents?|whole|entire|full|als|como"
    r"|en|au|al|dans|mir)\b|[把为成到]"
)


@dataclass(frozen=True)
class Export:
    format: Format
    to_clipboard: bool
    about: str
    """The words that say which list, and which of its rows."""
    pages: Pages = ""
    name: str = ""
    points: bool = False
    """It says "this table" or the like, and so does not mean an export that the site offers."""
    says_format: bool = False


def export_in(goal: str) -> Export | None:
    text = plain(goal)
    bare = outside_quotes(text)
    named, clipboard, listed = _FORMAT.search(bare), _CLIPBOARD.search(bare), _LIST.search(bare)
    if len(goal) > 300 or _OPERATES.search(bare) or re.match(r"(?:wh|how|is |does )", bare):
        return None
    # "Download report.csv" names a file of the site's.
    if named and named["name"] and not re.search(r"\b(?:as|to|into|als|como|sous) $", bare[: named.start()]):
        return None
    copies = bool(
        _COPIES.search(bare)
        and listed
        and not re.search(r"\b(?:to|into|in|and|from)\b", bare[listed.end() :])
    )
    is_bare = named and (
        listed or _POINTS.search(bare) or re.search(r"->|=>|→|\b(?:as|to) (?:an? )?$", bare[: named.start()])
    )
    if not (
        clipboard
        or copies
        or (_EXPORTS.search(bare) and listed)
        or is_bare
        or (named and _TAKES.search(bare))
    ):
        return None
    said = named["format"] if named else ""
    to_clipboard = bool(clipboard or (_COPIES.search(bare) and said in ("", "csv", "json", "tsv")))
    kind: Format = "json" if said == "json" else "tsv" if to_clipboard and said != "csv" else "csv"
    kind = "xlsx" if said not in ("", "csv", "json", "tsv") and not to_clipboard else kind
    pages, about = pages_in(text)
    for pattern in (_FORMAT, _CLIPBOARD, _TAKES, _LIST, _POINTS):
        about = pattern.sub(" ", about)
    about = re.sub(
        rf"^(?:\s|{_JOINTS.pattern})+|(?:[\s?.!,]|\b(?:the|my|die|le|la)\b|{_JOINTS.pattern})+$", "", about
    )
    name = (named["name"] or "") if named else ""
    return Export(
        kind,
        to_clipboard,
        " ".join(about.split()),
        pages,
        name,
        bool(listed or _POINTS.search(bare)),
        bool(said),
    )
