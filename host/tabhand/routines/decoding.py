"""Text files as people save them: any Unicode form, with or without its mark, or a Windows code page."""

import codecs
import locale
import re

from tabhand.protocol.base import TabhandError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"]
# The wider Chinese and Korean sets decode nearly any bytes, and would win by chance.
_CODE_PAGES += ["cp932", "gb2312", "euc_kr", "cp950", "mac_roman", "cp850"]
# In a Western language, what is not ASCII is an accented letter or a common sign, and three never meet.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7fÀ-ÿŒœ€£¥§°©®™«»‘’“”„–—…•¿¡µ·ºª½¼¾±\xa0²´]|[À-ÿ]{4}|[a-z][£¥¼½¾±°§¿][a-z]"
)


def decode(data: bytes, what: str) -> tuple[str, str | None]:
    """The text, and the encoding where that had to be guessed."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TabhandError("bad_request", f"{what} is a workbook or an archive: save it as text first.")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) / 5:
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    guess = None
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        guess = None if encoding else _code_page(data)
        text = data.decode(guess) if guess else "\0"
    if "\0" in text.rstrip("\0") or text == "\0":
        raise TabhandError("bad_request", f"{what} is not text in any encoding known here: save it as UTF-8.")
    text = re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\0\x1a"))
    # Copied from a chat or a wiki with its fence. The lines keep their numbers.
    fenced = re.fullmatch(r"(?s)```\w*(\n.*\n)```\s*", text)
    return fenced[1] if fenced else text, guess


def _code_page(data: bytes) -> str | None:
    # On Windows, this is the one in which Excel and Notepad save.
    if (own := locale.getencoding()).startswith("cp") and "\ufffd" not in data.decode(own, errors="replace"):
        return own
    western = data.decode("cp1252", errors="replace")
    # A few accents are too little for statistics, which then favour exotic code pages.
    if not _NOT_WESTERN.search(western):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else None if "\ufffd" in western else "cp1252"
