"""The two encoders' vocabularies."""

from collections.abc import Callable
from dataclasses import dataclass

from tabhand.decision.builtin.weights import ENGLISH, Pretrained


@dataclass(frozen=True)
class Pieces:
    split: Callable[[str], list[int]]
    start: int
    end: int


def pieces_of(model: Pretrained) -> Pieces:
    path = str(model.paths()[1])
    if model is ENGLISH:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(path)
        tokenizer.no_padding()
        return Pieces(lambda text: tokenizer.encode(text, add_special_tokens=False).ids, 101, 102)
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_file=path)
    # The model's ids are SentencePiece's moved up by one, and its "unknown" is 3.
    return Pieces(lambda text: [piece + 1 if piece else 3 for piece in processor.encode(text)], 0, 2)
