"""What each character is to the tokenizer: its kind, and the form under which it is looked up."""

import numpy as np
from numpy.typing import NDArray

from lexdb.kernels import kernel, leaf

Bytes = NDArray[np.uint8]

#: The kinds of character, as bits. Letters of scripts without case count as LOWER.
LOWER, UPPER, DIGIT, HYPHEN, SYMBOL, SPACE, BREAK = (1 << bit for bit in range(7))
LETTER = LOWER | UPPER
ALPHANUMERIC = LETTER | DIGIT
BLANK = SPACE | BREAK

#: A form that is shorter than its character is filled out with this byte, so that offsets hold.
FILL = 0
#: How far past the end of a text a kernel may look. It finds BREAKs there.
PADDING = 16

_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_TABULATED = 0x3040  # letters with case, and punctuation, lie below this code point
_PLAIN_FORMS = {"'": "‘’‚‛ʼ´′", '"': "“”„‟«»″", "-": "‐‑‒−", "--": "–—―", "...": "…"}


def _tables() -> tuple[Bytes, NDArray[np.uint32]]:
    """By code point: the kind, and the form's bytes as a little-endian number (0 if it is unchanged)."""
    codes = np.arange(_TABULATED, dtype=np.uint32)
    characters = codes.view("U1")
    in_script = (codes >= 0x300) & (codes < 0x2000)  # where what is no letter is mostly an accent or vowel
    kinds = np.where(np.strings.isalpha(characters) | in_script, LOWER, SYMBOL).astype(np.uint8)
    kinds[np.strings.isupper(characters) & (kinds == LOWER)] = UPPER
    kinds[np.strings.isdecimal(characters)] = DIGIT
    kinds[np.strings.isspace(characters) | (codes < ord(" "))] = SPACE
    kinds[[ord("\n"), ord("\f")]] = BREAK
    forms = np.zeros(_TABULATED, np.uint32)
    for capital in characters[kinds == UPPER].tolist():
        if len(small := capital.lower().encode()) == len(capital.encode()):
            forms[ord(capital)] = int.from_bytes(small, "little")
    for form, variants in _PLAIN_FORMS.items():
        for variant in form[0] + variants:
            kinds[ord(variant)] = HYPHEN if form[0] == "-" else SYMBOL
        forms[list(map(ord, variants))] = int.from_bytes(form.encode(), "little")
    return kinds, forms


_KINDS, _FORMS = _tables()
_ASCII_KINDS = _KINDS[:128].copy()


@leaf
def code_point(text: Bytes, at: int) -> tuple[int, int]:
    """The character of two to four bytes that starts at `at`, and its size."""
    lead = int(text[at])
    size = min(2 + (lead >= 0xE0) + (lead >= 0xF0), len(text) - at)
    code = lead & (0x7F >> size)
    for i in range(at + 1, at + size):
        code = code << 6 | text[i] & 0x3F
    return code, size


@kernel
def _fold(text: Bytes, kinds: Bytes, forms: Bytes) -> None:
    """Give each byte of `text` its character's kind, and write the character's form in its place."""
    for i in range(len(text)):
        byte = text[i]
        forms[i] = byte + 32 * ((byte >= 65) & (byte <= 90))
    for i in range(len(text)):
        if text[i] < 0x80:
            kinds[i] = _ASCII_KINDS[text[i]]
        elif text[i] >= 0xC0:
            code, size = code_point(text, i)
            kind, form = LOWER if code < 0xD800 else SYMBOL, 0
            if code < _TABULATED:
                kind, form = _KINDS[code], _FORMS[code]
            for j in range(size):
                kinds[i + j] = kind
                if form:
                    forms[i + j] = form >> 8 * j & 0xFF


def fold(text: bytes) -> tuple[Bytes, Bytes]:
    """The kind and the form of each byte of UTF-8 text: lower case, with straight quotes and ASCII dashes."""
    kinds = np.full(len(text) + PADDING, BREAK, np.uint8)
    forms = np.full(len(text) + PADDING, ord("\n"), np.uint8)
    _fold(np.frombuffer(text, np.uint8), kinds, forms)
    return kinds, forms


@leaf
def empty_hash() -> np.uint64:
    return _FNV_BASIS


@leaf
def extend_hash(state: np.uint64, byte: np.uint8) -> np.uint64:
    """One step of FNV-1a."""
    return (state ^ np.uint64(byte)) * _FNV_PRIME


@leaf
def hash_form(forms: Bytes, start: int, end: int) -> np.uint64:
    """The 64-bit FNV-1a hash of `forms[start:end]` without its FILL."""
    state = empty_hash()
    for i in range(start, end):
        if forms[i] != FILL:
            state = extend_hash(state, forms[i])
    return state
