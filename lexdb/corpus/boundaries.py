"""Where a token ends. The rules read the arrays of `characters.fold`, and the table of `english`."""

from lexdb.corpus.characters import (
    ALPHANUMERIC,
    BLANK,
    DIGIT,
    FILL,
    HYPHEN,
    LETTER,
    LOWER,
    SPACE,
    UPPER,
    Bytes,
    hash_form,
)
from lexdb.corpus.english import ABBREVIATION, CLITIC, DOMAIN, NUMBERING, SCHEME, TITLE
from lexdb.corpus.words import Hashes, look_up
from lexdb.kernels import leaf

APOSTROPHE, QUOTE, BACKTICK, PERIOD, COMMA, COLON, SEMICOLON, SLASH = b"'\"`.,:;/"
EXCLAMATION, QUESTION, AT_SIGN, AMPERSAND, UNDERSCORE, MINUS, _I, _N, _T = b"!?@&_-int"
_SYMBOL_RUNS = tuple(b"*=_+#~$<>")
_NOT_IN_ADDRESS = tuple(b'"<>()[]')
_LONGEST_ABBREVIATION = 8


@leaf
def _run_end(kinds: Bytes, at: int, wanted: int) -> int:
    while kinds[at] & wanted:
        at += 1
    return at


@leaf
def _next_character(forms: Bytes, at: int) -> int:
    at += 1
    while forms[at] == FILL or forms[at] & 0xC0 == 0x80:
        at += 1
    return at


@leaf
def _address_end(kinds: Bytes, forms: Bytes, at: int) -> int:
    """A web or mail address runs to the next space or bracket, less its closing punctuation."""
    end = at
    while not kinds[at] & BLANK and forms[at] not in _NOT_IN_ADDRESS:
        at += 1
        if kinds[at - 1] & ALPHANUMERIC or forms[at - 1] == SLASH:
            end = at
    return end


@leaf
def _takes_period(kinds: Bytes, forms: Bytes, start: int, at: int, classes: int) -> bool:
    """Is the word `forms[start:at]`, which has these classes, an abbreviation or an initial?"""
    if forms[at + 1] == PERIOD and forms[at + 2] == PERIOD:
        return False
    if classes & (TITLE | ABBREVIATION):
        return True
    if classes & NUMBERING and kinds[at + 1 + (kinds[at + 1] == SPACE)] == DIGIT:
        return True
    if at - start == 1:
        return bool(kinds[start] == UPPER and forms[start] != _I)
    return bool(at - start > 2 and forms[at - 2] == PERIOD and kinds[at - 1] & LETTER)


@leaf
def _word_end(kinds: Bytes, forms: Bytes, start: int, english: Hashes) -> int:
    """A word is runs of letters and digits, and the single marks that join them."""
    part, at = start, _run_end(kinds, start, ALPHANUMERIC)
    while not kinds[at] & BLANK:
        mark, following = forms[at], _next_character(forms, at)
        end = _run_end(kinds, following, ALPHANUMERIC)
        numeric = kinds[at - 1] == DIGIT and kinds[following] == DIGIT
        classes = 0
        if (mark == PERIOD or mark == COLON) and at - start <= _LONGEST_ABBREVIATION:  # noqa: SIM109
            classes = look_up(english, hash_form(forms, start, at))
        if (classes & SCHEME and not kinds[following] & BLANK) or (mark == AT_SIGN and end > following):
            return _address_end(kinds, forms, at)
        if end == following:
            joined = False
        elif mark == APOSTROPHE:
            if forms[at - 1] == _N and forms[following] == _T and end == following + 1:
                return end if at - 1 == start else at - 1
            joined = not look_up(english, hash_form(forms, at, end)) & CLITIC
        elif mark == PERIOD:
            initials = at - part <= 2 and end - following == 1 and forms[end] == PERIOD
            domain = kinds[following] == LOWER and look_up(english, hash_form(forms, following, end)) & DOMAIN
            joined = numeric or bool(domain) or (initials and kinds[part] != DIGIT)
        elif mark == MINUS:
            joined = not numeric
        elif mark == AMPERSAND:
            joined = kinds[at - 1] == UPPER
        else:
            joined = mark == UNDERSCORE or (numeric and mark in (COMMA, COLON, SLASH))
        if not joined:
            return at + (mark == PERIOD and _takes_period(kinds, forms, start, at, classes))
        part, at = following, end
    return at


@leaf
def _symbol_end(kinds: Bytes, forms: Bytes, start: int, english: Hashes) -> int:
    """A symbol stands alone, unless it begins a clitic or a run. Respells ---, `` and '' in `forms`."""
    mark, end = forms[start], _next_character(forms, start)
    if kinds[start] == HYPHEN:
        end = _run_end(kinds, start, HYPHEN)
        for i in range(start + 2, end):
            forms[i] = FILL
    elif mark in (PERIOD, EXCLAMATION, QUESTION):
        while forms[end] in (PERIOD, EXCLAMATION, QUESTION):
            end += 1
    elif mark in (APOSTROPHE, BACKTICK):
        word_end = _run_end(kinds, end, ALPHANUMERIC)
        if end == start + 1 and forms[end] == mark and forms[end + 1] != FILL:
            forms[start], forms[end] = QUOTE, FILL
            return end + 1
        forms[start] = APOSTROPHE
        attached = start > 0 and kinds[start - 1] & ALPHANUMERIC
        could_be_clitic = word_end > end and (attached or kinds[end] == LOWER)
        if could_be_clitic and look_up(english, hash_form(forms, start, word_end)) & CLITIC:
            return word_end
    elif mark in _SYMBOL_RUNS:
        while forms[end] == mark:
            end += 1
    return end


@leaf
def token_end(kinds: Bytes, forms: Bytes, start: int, english: Hashes) -> int:
    """The end of the token that begins at `start`."""
    if kinds[start] & ALPHANUMERIC:
        return _word_end(kinds, forms, start, english)
    return _symbol_end(kinds, forms, start, english)
