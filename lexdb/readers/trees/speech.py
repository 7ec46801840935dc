"""Direct speech, told from punctuation and tags alone: a parser seldom links a quotation to its verb."""

from lexdb.kernels import leaf
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    ADVERBS,
    DETERMINERS,
    MAX_STEPS,
    NOMINALS,
    Sentence,
    bits,
    has_tag,
)

_SUBJECT = NOMINALS | DETERMINERS | ADJECTIVES | ADVERBS | bits(p.POS, p.MD)
_REPORTING = bits(p.VBD, p.VBZ, p.VBP, p.VBN)


@leaf
def quote_side(s: Sentence, i: int) -> int:
    """OPEN_QUOTE or CLOSE_QUOTE for a quotation mark, by its spacing or else its tag; otherwise 0."""
    if not s[i].kind & w.QUOTE_MARK:
        return 0
    ends_word, starts_word = i > 1 and s[i - 1].end == s[i].start, s[i + 1].start == s[i].end
    if ends_word != starts_word:
        return p.CLOSE_QUOTE if ends_word else p.OPEN_QUOTE
    return p.OPEN_QUOTE if s[i].tag == p.OPEN_QUOTE else p.CLOSE_QUOTE


@leaf
def follows_speech(s: Sentence, v: int) -> bool:
    """Whether at most a subject stands between a quotation and the verb: "No," she said; "No," said Kim."""
    at = v - 1
    while at > v - MAX_STEPS and (has_tag(s, at, _SUBJECT) or s[at].lemma_kind & w.HAVE):
        at -= 1
    if at < 2 or not (has_tag(s, v, _REPORTING) or s[v - 1].tag == p.MD):
        return False
    if s[at].kind & w.COMMA_MARK:  # "No", she said; but not: his book "Home", published in May
        is_reported = has_tag(s, v - 1, NOMINALS) or (at == v - 1 and has_tag(s, v + 1, NOMINALS))
        return is_reported and quote_side(s, at - 1) == p.CLOSE_QUOTE and _is_sentence(s, at - 1)
    return quote_side(s, at) == p.CLOSE_QUOTE and bool(s[at - 1].kind & (w.COMMA_MARK | w.SPEECH_END))


@leaf
def _is_sentence(s: Sentence, close: int) -> bool:
    """Whether the quotation that ends here opened the sentence, or began before it."""
    at = close - 1
    while at > max(1, close - 8 * MAX_STEPS) and not s[at].kind & w.QUOTE_MARK:
        at -= 1
    return at <= 1 or s[at - 1].tag in (p.COMMA, p.COLON, p.STOP)


@leaf
def opens_speech(s: Sentence, v: int) -> bool:
    """Whether a comma or colon and a quotation come after the verb: she said softly, "No"."""
    at = v + 1 + has_tag(s, v + 1, ADVERBS)
    return s[at].tag in (p.COMMA, p.COLON) and quote_side(s, at + 1) == p.OPEN_QUOTE
