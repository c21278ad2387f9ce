"""What a command means, to the encoder that the ranker does not use: a second opinion on its picks."""

from collections.abc import Iterable
from dataclasses import replace

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import entries
from tabhand.decision.builtin.pursuit.choosing import Fill
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, Task
from tabhand.execute import cues
from tabhand.language.kinds import is_generic
from tabhand.text.words import coverage, reverses

# Meanings, not labels. No one of them does another's work.
_DEEDS = "delete archive duplicate rename publish approve reject refund share pause resume print create"
# Sites use these for many deeds, so a goal that says one may mean another.
_LOOSE = "close cancel edit save"
_SWITCHING = {"enable": True, "turn on": True, "resume": True, "disable": False, "pause": False}
# A deed's synonyms are this like it, and other deeds less so.
_NAMES_DEED = 0.58
_IS_DEED = 0.8
_SYNONYMS = 0.66
_DESELECTING = ("clear selection", "deselect all")
_HOW = ("selected", "permanently", "now", "this")
# An article and a document are above it, and a tag and a project are below.
_RELATED_KIND = 0.35
_GENTLER = ("unpublish", "disable", "hide", "pause")
# "Revoke" and "terminate" are above it, and "close", "block" and "mute" are below.
_MAY_REMOVE = 0.35


def _nearest(episode: Episode, words: str, meanings: Iterable[str]) -> tuple[float, str]:
    return max((episode.reader.meaning.alike(words, meaning), meaning) for meaning in meanings)


def does_another(episode: Episode, task: Task, control: Control) -> bool:
    """The goal clearly asks for one deed, and the label clearly names another: Reject for "approve"."""
    if task.act != "do" or not task.target or coverage(task.target, f"{control.label} {control.hint}"):
        return False
    ours, asked = _nearest(episode, task.target, _DEEDS.split())
    verb = control.label.partition(" ")[0]
    if cues.removes(verb) and _is_gentler(episode, task):
        return True
    theirs, offered = _nearest(episode, verb, f"{_DEEDS} {_LOOSE}".split())
    is_synonym = episode.reader.meaning.alike(task.target, control.label) > _SYNONYMS
    return ours > _NAMES_DEED and theirs > _IS_DEED and asked != offered and not is_synonym


def removes_another(episode: Episode, task: Task, control: Control) -> bool:
    """The label says what it deletes, and that is not the goal's kind of record: a folder is no label."""
    verb, _, noun = control.label.partition(" ")
    if not (task.kind and noun and cues.removes(verb)) or control.row:
        return False
    if coverage(episode.subject, episode.view.heading) == 1:
        return False  # It is the record's own page, whatever the site calls its kind.
    meaning = episode.reader.meaning
    if coverage(noun, f"{task.background} {task.text} {episode.subject}") or is_generic(noun, meaning):
        return False
    is_a_kind = _nearest(episode, noun, _HOW)[0] < _NAMES_DEED and not is_generic(task.kind, meaning)
    return is_a_kind and meaning.alike(task.kind, noun) < _RELATED_KIND


def _is_gentler(episode: Episode, task: Task) -> bool:
    """A deletion can't be taken back, so it never stands in for hiding or stopping a thing."""
    removes = max(_nearest(episode, words, ("delete", "remove"))[0] for words in (task.target, task.gist))
    keeps = _nearest(episode, task.target, _GENTLER)[0]
    return (keeps > _NAMES_DEED and keeps > removes) or (episode.reader.is_english and removes < _MAY_REMOVE)


def is_far_fetched(episode: Episode, task: Task, control: Control, chance: float) -> bool:
    """The ranker is in doubt, and nothing else speaks for the label."""
    alike = episode.reader.meaning.alike
    names = (control.label, control.label.partition(" ")[0], control.element.hint)
    support = max(alike(words, name) for words in (task.target, task.gist) for name in names)
    return chance < 0.6 and support < 0.5 and not coverage(task.target, f"{control.label} {control.hint}")


def are_other_deeds(episode: Episode, one: str, other: str) -> bool:
    (ours, first), (theirs, second) = (_nearest(episode, words, _DEEDS.split()) for words in (one, other))
    return min(ours, theirs) > _NAMES_DEED and first != second


def is_for_a_selection(episode: Episode, task: Task) -> bool:
    """A list's toolbar most often has this command."""
    return _nearest(episode, task.target, ("delete", "archive"))[0] > _NAMES_DEED


def deselects(episode: Episode, task: Task, control: Control) -> bool:
    """It lets go of the ticked rows, and does nothing to them."""
    said, label = (_nearest(episode, words, _DESELECTING)[0] for words in (task.target, control.label))
    return label > _IS_DEED > said


def switching(episode: Episode, task: Task, controls: Iterable[Control]) -> Fill | None:
    """A record's one switch says whether the record is on, unless its label says something else."""
    switches = [c for c in controls if c.is_toggle and not c.selects_row and c.element.role != "radio"]
    switches = [c for c in switches if c.element.role != "button" and c.element.state == "ready"]
    close, meaning = _nearest(episode, task.target, _SWITCHING)
    is_bare = task.act in TOGGLE_ACTS and task.target.casefold() in ("", "on", "off")
    if len(switches) != 1 or not (is_bare or close > _NAMES_DEED):
        return None
    (switch,) = switches
    is_plain = (
        not switch.element.name
        or max(
            coverage(episode.subject, switch.label),
            coverage(switch.label, episode.view.heading),
            _nearest(episode, switch.label, (*_SWITCHING, "switch", "toggle", "active", "status"))[0],
        )
        > _NAMES_DEED
    )
    if not (is_plain or switch.row):
        return None
    says_off = reverses(task.target) or not (episode.reader.is_english or is_bare or _SWITCHING[meaning])
    is_on = task.act not in ("off", "uncheck") and not says_off
    # A switch that is off and reads "Disabled" tells its state. A box of that name would be ticked.
    is_mirror = switch.element.is_switch and not (switch.is_chosen or task.manner.ensures) and is_on
    state = is_on != (reverses(" ".join(switch.label.split()[:1])) and not is_mirror)
    wanted = replace(task, act="check" if state else "uncheck")
    return Fill(
        replace(task, act="on" if is_on else "off"),
        switch,
        entries.entry(wanted, switch, episode.view),
        doubt=0.8,
    )
