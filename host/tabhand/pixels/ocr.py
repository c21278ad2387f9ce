"""Reads lines of text in an image with RapidOCR, from memory and with the models in its wheel."""

import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabhand.protocol.base import TabhandError
from tabhand.protocol.pixels import PaintedText

Image = NDArray[np.uint8]
Box = tuple[int, int, int, int]

_DETECTION_PIXELS = 500_000
"""Text is found in a copy of at most this size, and read in the original."""
_MIN_SIDE = 64
_MIN_SCORE = 0.8
_READING_BUDGET = 700
"""The summed width of the boxes read, in line heights. Short ones go first: controls have short names."""
_WIDE_GAP = 0.6
"""In line heights. Words that stand further apart, as in a menu bar, are separate controls."""

_lock = Lock()


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def _session(folder: Path, part: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = min(4, os.cpu_count() or 1)
    # Spinning threads would take the cores that the browser needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(
        max(folder.glob(f"*_{part}_*.onnx")), options, ["CPUExecutionProvider"]
    )


@cache
def _engine() -> Any:
    import rapidocr
    from omegaconf import flag_override

    engine = rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_vertical_padding": False,
            "Det.limit_type": "max",
            "Det.limit_side_len": 4096,
            # The default pads each label to 320 pixels, which is wasted work for short ones.
            "Rec.rec_img_shape": [3, 48, 48],
        }
    )
    # Left to open its models itself, RapidOCR downloads any that it misses.
    models = Path(rapidocr.__file__).parent / "models"
    with flag_override(engine.cfg, "allow_objects", True):
        engine.cfg.Det.session, engine.cfg.Rec.session = _session(models, "det"), _session(models, "rec")
    return engine


def read(png: bytes, scale: float = 1) -> list[PaintedText]:
    """In reading order. `scale` is the image's pixels for one CSS pixel."""
    try:
        with _lock:
            return _read(png, scale)
    except Exception as error:  # RapidOCR, OpenCV and onnxruntime each raise their own.
        raise _failure(error) from error


def _read(png: bytes, scale: float) -> list[PaintedText]:
    import cv2

    image: Image = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    boxes = [part for line in _lines(image, scale) for part in _parts(image, line)]
    by_length = sorted(boxes, key=lambda box: box[2] / box[3])
    spent = np.cumsum([width / height for _, _, width, height in by_length])
    affordable = set(by_length[: int(np.searchsorted(spent, _READING_BUDGET))])
    if not (boxes := [box for box in boxes if box in affordable]):
        return []
    found = _engine().recognize_txt([_crop(image, box) for box in boxes])
    return [
        PaintedText(text=text.strip(), box=box)
        for box, text, score in zip(boxes, found.txts, found.scores, strict=True)
        if text.strip() and score >= _MIN_SCORE
    ]


def _crop(image: Image, box: Box) -> Image:
    left, top, width, height = box
    return image[top : top + height, left : left + width]


def _lines(image: Image, scale: float) -> Iterator[Box]:
    import cv2
    from rapidocr.main import RapidOCRError

    height, width = image.shape[:2]
    zoom = min(1 / scale, (_DETECTION_PIXELS / (width * height)) ** 0.5)
    small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    # The detector would otherwise stretch it to a multiple of 32.
    below, right = (max(_MIN_SIDE - side, -side % 32) for side in small.shape[:2])
    padded = cv2.copyMakeBorder(small, 0, below, 0, right, cv2.BORDER_REPLICATE)
    try:
        corners = _engine().detect_and_crop(padded, {})[1].boxes
    except RapidOCRError:  # Its way to say that there is no text.
        return
    for points in corners / zoom:
        left, top = np.maximum(points.min(axis=0), 0).astype(int).tolist()
        right, bottom = np.minimum(np.ceil(points.max(axis=0)), (width, height)).astype(int).tolist()
        if right - left > 2 and bottom - top > 2:
            yield left, top, right - left, bottom - top


def _parts(image: Image, line: Box) -> Iterator[Box]:
    """The line, cut at its wide gaps. A rule between two cells or buttons runs from top to bottom."""
    left, top, width, height = line
    grey = _crop(image, line).mean(axis=2)
    strokes = np.ptp(grey[height // 5 : height - height // 5], axis=0)
    inked = np.flatnonzero(strokes > strokes.max() / 4)
    margin = height // 4
    start = 0
    for gap in np.flatnonzero(np.diff(inked) > _WIDE_GAP * height).tolist():
        yield left + start, top, int(inked[gap]) + margin - start + 1, height
        start = int(inked[gap + 1]) - margin
    yield left + start, top, width - start, height


def specimen(word: str) -> bytes:
    """A PNG of the word, to check the reader with."""
    try:
        import cv2
    except ImportError as error:
        raise _failure(error) from error
    sheet = np.full((64, 32 * (len(word) + 2), 3), 255, np.uint8)
    cv2.putText(sheet, word, (24, 44), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2, cv2.LINE_AA)
    return bytes(cv2.imencode(".png", sheet)[1])


def _failure(error: Exception) -> TabhandError:
    return TabhandError(
        "model_unavailable",
        f"The text reader failed ({type(error).__name__}); install Tabhand's `ocr` extra again.",
    )
