"""Whether two wordings name the same thing. An encoder puts opposites close together, so those are listed."""

from collections.abc import Sequence

from tabhand.answers.terms import phrase_of
from tabhand.decision.builtin import model
from tabhand.models.meaning import Meaning
from tabhand.text.lexicon import CONTRASTS
from tabhand.text.words import stem

# The members of a class exclude each other. Words joined by a slash mean the same.
_CLASSES = (
    "first last middle",
    "start/begin/opening end/finish/closing",
    "arrival/arrive/land departure/depart/leave",
    "width/wide height/tall/high depth/deep length weight/weigh/heavy",
    "minimum/min/lowest maximum/max/highest average",
    "gross net",
    "upload download",
    "sender/from/sent recipient/to",
    "billing/invoice/rechnungsadresse/facturation/facturacion"
    " shipping/delivery/ship/lieferadresse/livraison/envio",
    "revenue/sales/income/turnover profit/margin expenses/spending",
    "phone/telephone/mobile/telefon/telefonnummer fax/faxnummer email",
    "created/opened updated/modified/edited closed/resolved deleted",
    "previous current next",
    "today yesterday tomorrow",
    "city country street postcode/zip",
    "day/daily week/weekly month/monthly year/yearly/annual",
    "total subtotal",
    "used free/available/left/remaining",
)
_MEMBERS = [
    {stem(word): member for member in members for word in member.split("/")}
    for members in (*(kin.split() for kin in _CLASSES), *CONTRASTS)
]


def clash(asked: Sequence[str], offered: Sequence[str]) -> bool:
    for members in _MEMBERS:
        ours, theirs = (
            {members[root] for root in map(stem, side) if root in members} for side in (asked, offered)
        )
        if ours and theirs and not ours & theirs:
            return True
    return any(f"un{one}" == other or f"un{other}" == one for one in asked for other in offered)


def nearness(meaning: Meaning, asked: Sequence[str], offered: Sequence[str]) -> float:
    """About 0.6 and above for two names of one thing."""
    if not asked or not offered or clash(asked, offered):
        return 0
    one, other = phrase_of(asked), phrase_of(offered)
    return max(
        meaning.alike(one, other), meaning.plain(one, other) - 0.08 - _looseness(meaning)
    ) - _looseness(meaning)


def _looseness(meaning: Meaning) -> float:
    """The encoder for other languages finds all words closer than the English one does."""
    return 0 if meaning is model.load().english.meaning else 0.05
