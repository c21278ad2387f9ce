"""The two encoders' vocabularies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from tabhand.models.weights import ENGLISH, Pretrained


@dataclass(frozen=True)
class Pieces:
    split: Callable[[str], list[int]]
    start: int
    end: int
    recased: Callable[[str], str] = str
    """Lower-case text as the encoder knows it best."""


@cache
def pieces_of(model: Pretrained) -> Pieces:
    path = str(model.paths()[1])
    if model is ENGLISH:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(path)
        tokenizer.no_padding()
        return Pieces(lambda text: tokenizer.encode(text, add_special_tokens=False).ids, 101, 102)
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_file=path)

    def split(text: str) -> list[int]:
        # The model's ids are SentencePiece's moved up by one, and its "unknown" is 3.
        return [piece + 1 if piece else 3 for piece in processor.encode(text)]

    # This encoder tells case apart, and hardly knows a German noun without its capital.
    @lru_cache(1 << 13)
    def usual(word: str) -> str:
        return max(
            (word, word.capitalize()), key=lambda w: sum(map(processor.get_score, processor.encode(w)))
        )

    return Pieces(split, 0, 2, lambda text: " ".join(map(usual, text.split(" "))))
