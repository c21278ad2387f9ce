"""What a button's label means, whatever its wording."""

from collections.abc import Sequence

from tabhand.decision.builtin.pursuit.episode import Episode

# Meanings, not labels: the encoder finds their like in any wording.
SAVES = (
    "save",
    "submit",
    "update",
    "apply",
    "create",
    "add",
    "send",
    "ok",
    "done",
    "go",
    "confirm",
    "publish",
    "comment",
)


def nearness(episode: Episode, label: str, meanings: Sequence[str]) -> float:
    first = label.split(" ")[0].strip(",")
    return max(
        episode.reader.meaning.alike(words, meaning) for meaning in meanings for words in (label, first)
    )
