"""How well a claim answers a question. Each word of it must be met by the label or its context."""

import re
from functools import cache

from tabhand.answers import shapes
from tabhand.answers.asking import Asked
from tabhand.answers.claims import Claim
from tabhand.answers.similarity import clash, nearness
from tabhand.answers.terms import Terms, found_in, is_cjk, phrase_of, terms_of, without
from tabhand.models.meaning import Meaning
from tabhand.protocol.table import Page
from tabhand.text.words import stem

_SAME = 0.58
_SAME_RECORD = 0.7
# Words that a question or a label may add without naming anything else: "phone number" for "Phone".
_SLIGHT = frozenset(
    map(
        stem,
        """number value amount name called current set turned switched selected chosen enabled configured
        entered on off field box column figure level id code exact full overall final grand incl including
        included use using running total altogether listed come take pay need left per have account product
        order our rate nummer betrag aktuell aktuelle aktueller gesamt numero importe actual montant actuel
        号 码""".split(),  # noqa: SIM905
    )
)
_IDENTIFIERS = ("number", "id", "code", "nummer", "numero")
_INCLUDING = re.compile(r"\b(?:incl\w*|inc|inkl\w*|y compris)\b(.*)|\b(?<=total )(?:with|plus|after)\b(.*)")
_THIS_THING = re.compile(r"\b(?:this|that) (?!week|month|year|quarter)([a-z]+)$")
_ENDS_IN_VERB = re.compile(r"\b(?:do|does|did|will|can) \w.* (\w+)$")


def is_slight(term: str) -> bool:
    return stem(term) in _SLIGHT


def spare_words(label: str, terms: Terms) -> Terms:
    """The label's words that the question lacks."""
    return without(terms_of(label), found_in(terms_of(label), phrase_of(terms)))


class Question:
    def __init__(self, asked: Asked, page: Page, meaning: Meaning) -> None:
        self.asked, self.meaning, self.wants = asked, meaning, asked.wants
        self.implied = [(name,) for name in shapes.IMPLIED.get(asked.wants, ())]
        self.terms: Terms = terms_of(asked.text) or next(iter(self.implied), ())
        self.within = cache(lambda text: found_in(self.terms, text))
        self.near = cache(lambda one, other: nearness(meaning, one, other))
        self.about = self.within(" ".join([page.title, *page.headings[:1]]))
        # "The total including shipping" asks for a total, and not for the shipping.
        included = _INCLUDING.search(asked.text) if asked.wants != "whether" else None
        self.optional = self.within(included[0]) if included and included.start() else frozenset()
        if pointed := _THIS_THING.search(asked.text):
            self.about |= self.within(pointed[1])
        verb = _ENDS_IN_VERB.search(asked.text)
        self.verbs = {verb[1]} if verb and verb[1] not in asked.names else set()
        if asked.wants == "whether":
            self.verbs = {term for term in self.terms if term.endswith("ed")}

    def is_name(self, term: str) -> bool:
        """No other word can stand in for a name or a number."""
        is_strange = term.isascii() and term in self.asked.names and not self.meaning.is_word(term)
        is_owner = term in self.asked.names and f"{term}'s" in self.asked.text
        return is_strange or is_owner or any(letter.isdigit() for letter in term)

    def score(self, claim: Claim) -> float:
        """About 1 for its label's very words, and 0.6 for a likely other name of it."""
        terms, named = self.terms, self.within(claim.label)
        own = self.within(claim.row) | self.within(claim.order)
        echoed = self.within(claim.value) - named
        placed = self.within(claim.section)
        around = placed | self.within(claim.kind) | self.about
        rest = without(terms, named | own | echoed | around | self.optional)
        if not self._suits(claim) or any(map(self.is_name, rest)) or (named and named <= self.optional):
            return 0
        steps = claim.section.split(" › ")
        if self._is_other_record(claim.title or steps[-1], named | own | echoed | self.within(claim.kind)):
            return 0
        spare = spare_words(claim.label, terms)
        score = self._label_fit(claim, named, rest, spare)
        is_of_row = bool(own - named or (echoed and (self.wants == "whether" or self.asked.which)))
        if claim.rivals > 1 and not is_of_row:
            # One of many rows is no answer until something in the question picks it.
            unpicked = min(score, 0.7) - 0.1 * bool(around - named) if named and not claim.across else 0
            score = max(unpicked, self._by_meaning(claim, named, rest, spare))
        elif not named and not rest and self.within(claim.kind) - own - placed - self.about:
            score -= 0.2  # The question names another column of this row.
        if clash(without(terms, named | own | placed), terms_of(f"{claim.title} {steps[-1]}")):
            score -= 0.3
        astray = next((at for at, step in enumerate(reversed(steps)) if self.within(step) - named), 0)
        closeness = 0.04 * len((own | echoed | placed) - named) / len(terms) - 0.03 * astray
        return score + closeness + 0.03 * self._share_of(claim.title) - claim.doubt

    def _suits(self, claim: Claim) -> bool:
        wants, is_money = self.wants, shapes.kind_of(claim.value) == "Price"
        if claim.secret:
            return True
        if wants == "whether":
            return not is_money or "free" in self.terms
        if wants and claim.value in ("On", "Off"):
            return False
        if (claim.identifies and wants in ("number", "amount")) or self._share_of(claim.value) == 1:
            return False
        return shapes.suits(wants, claim.value) and not (is_money and self.terms[-1] in _IDENTIFIERS)

    def _share_of(self, text: str) -> float:
        """How much of a text the question has. "Desk" means the row "Desk" before the row "Desk lamp"."""
        own = terms_of(text)
        return len(found_in(own, phrase_of(self.terms))) / len(own) if own else 0

    def _is_other_record(self, title: str, met: frozenset[int]) -> bool:
        """ "The oak desk" is not "Walnut desk", although the shop has oak in its name."""
        shared, own = self.within(title), terms_of(title)
        if not shared or not (start := min(shared)) or start - 1 in met or not self.terms[start].isalpha():
            return False
        is_compound = f"{self.terms[start - 1]} {self.terms[start]}" in self.asked.text
        return is_compound and start - 1 in self.about and 0 not in found_in(own, phrase_of(self.terms))

    def _label_fit(self, claim: Claim, named: frozenset[int], rest: Terms, spare: Terms) -> float:
        label = terms_of(claim.label)
        asked = (*(self.terms[at] for at in sorted(named)), *rest)
        if not label or clash(asked, label):
            return 0
        weighty = tuple(
            t for t in rest if not is_slight(t) and not shapes.HEADS.get(t) == self.wants == "amount"
        )
        if named:
            weighty = tuple(term for term in weighty if not self._goes_without_saying(term, claim))
            return self._shared_fit(claim, asked, len(rest), weighty, spare)
        if self.wants == "whether":
            return self._state_fit(claim, weighty)
        if not weighty:
            nearest = (self.near(name, label) - 0.04 * at for at, name in enumerate(self.implied))
            if (near := max([self.near(rest, label), *nearest])) >= _SAME:
                return 0.5 + 0.35 * near
            return 0.62 * bool(
                self.wants == "date" or (self.wants == "amount" and shapes.MONEY.search(claim.value))
            )
        near = max(self.near(rest, label), self.near(weighty, label))
        if self.wants in ("date", "place"):
            near = max(near, self.near((*weighty, *self.implied[0]), label) - 0.1)
        # The kind of value narrows the field, and so does the section, so a looser word will do.
        is_typed = self.wants in ("date", "amount", "person", "place", "duration") and len(weighty) == 1
        # "The physics teacher" is not the tutor, however near one of its words is.
        if (
            len(weighty) > len(label)
            and near < 0.8
            and not is_cjk(weighty[0])
            and not self.verbs & set(weighty)
        ):
            return 0
        is_placed = is_typed and bool(self.within(claim.section) - self.about)
        return 0.3 + 0.6 * near + 0.08 * is_typed if near >= _SAME - 0.15 * is_typed - 0.08 * is_placed else 0

    def _goes_without_saying(self, term: str, claim: Claim) -> bool:
        if term in shapes.HEADS:
            return shapes.suits(shapes.HEADS[term], claim.value)
        return term in self.verbs and self.wants in ("whether", "number", "duration", "")

    def _shared_fit(self, claim: Claim, asked: Terms, unmet: int, weighty: Terms, spare: Terms) -> float:
        """For a label that has some of the question's words."""
        label = terms_of(claim.label)
        others = tuple(term for term in spare if not is_slight(term) or (term == label[-1] == "total"))
        if not weighty:
            if not others:
                return 1 - 0.04 * unmet - 0.03 * len(spare)
            # "Price alerts" are alerts, and no price.
            is_other_thing = label[-1] in others and label[-1] not in shapes.HEADS
            return 0.7 + 0.28 * self.near(asked, label) - 0.03 * (unmet + len(spare)) - 0.08 * is_other_thing
        if others:
            # "Billing address" is not "Shipping address", however alike the shared word makes them.
            near = self.near(weighty, others)
            return 0.55 + 0.35 * near if near >= _SAME - 0.1 * bool(self.wants) else 0
        near = self.near(asked, label)
        context = terms_of(f"{claim.section.split(' › ')[-1]} {claim.row} {claim.value}")[:20]
        is_implied = len(weighty) == 1 and self.near(weighty, label) >= 0.5 and weighty[0] in self.verbs
        is_near = all(
            any(self.near((term,), (word,)) >= _SAME for word in context if word.isalpha())
            for term in weighty
        )
        return 0.4 + 0.4 * max(near, 0.7) if near >= 0.8 or is_implied or is_near else 0

    def _state_fit(self, claim: Claim, weighty: Terms) -> float:
        """ "Is it paid?" is answered by the status, whatever that is."""
        label = terms_of(claim.label)
        if not weighty and self._share_of(claim.value) == 1 and claim.value != claim.title:
            return 0.95
        is_state = self.near(("status",), label) >= _SAME and len(weighty) <= 1
        if is_state and (not weighty or claim.title or self.meaning.plain(weighty[0], claim.value) > 0.4):
            return 0.7
        return 0.3 + 0.6 * near if (near := self.near(weighty, label)) >= _SAME else 0

    def _by_meaning(self, claim: Claim, named: frozenset[int], rest: Terms, spare: Terms) -> float:
        """For a row that the question names in other words: "the bookcase" for "Pine bookshelf"."""
        title = terms_of(claim.title)[:8]
        if not (named or self.implied) or claim.value == claim.title or not 0 < len(rest) <= 4:
            return 0
        if not (fit := self._label_fit(claim, named, (), spare)):
            return 0
        near = max(self.near(rest, title), self.near(rest, title[-1:]) - 0.05 if len(rest) == 1 else 0)
        return min(0.74, fit - 0.5 * (1 - near)) if near >= _SAME_RECORD else 0
