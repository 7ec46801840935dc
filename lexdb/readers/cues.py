"""How a frame showed itself. Counts are kept apart by these bits, because their error rates differ."""

#: The bits of a use's CUE column.
PRONOUN = 1  # the first object is a personal pronoun
DOUBTFUL = 2  # the parser was unsure of the verb or of one of its complements
MOVED = 4  # a complement is out of place, or inferred: the book I read; buy and sell shares
PLAIN = 8  # the complements follow the verb at once and in their clearest form, such as a clause with "that"
LOOSE = 16  # what follows could change the frame, or a complement could be an adjunct: slept on Tuesday
PARTICIPLE = 32  # the verb is a participle or gerund without an auxiliary
PERSONAL = 64  # the verb's own surface subject is a name, "who", or a personal pronoun other than "it"
GOVERNED = 128  # a preposition's object is a pronoun, gerund or gap; a clause has a pronoun subject or "be"
RECIPIENT = 256  # a person is the first object of np_np, or the object of "to" or "for" in np_pp
CONTESTED = 512  # the parser's own guess at the frame is strongly against it
CUES = (
    "pronoun", "doubtful", "moved", "plain", "loose", "participle", "personal", "governed", "recipient",
    "contested",
)  # fmt: skip

#: The kinds of count in `Reading.attachments`. They come from word order and tags, not from the parser's
#: own attachments. A sure site is one where the preposition has no rival head before it.
(
    VERB_TOTAL,  # HEAD: a verb
    NOUN_TOTAL,  # HEAD: a noun that ends its phrase
    VERB_SITE,  # HEAD: a verb; PREPOSITION follows it with no noun between
    NOUN_SITE,  # HEAD: a noun; PREPOSITION follows it, with no verb before it in the clause
    VERB_OBJECT,  # HEAD: the object of PREPOSITION at a sure verb site
    NOUN_OBJECT,  # HEAD: the object of PREPOSITION at a sure noun site
    VERB_RIVAL,  # HEAD: the verb in "verb noun PREPOSITION", where either could be the head
    NOUN_RIVAL,  # HEAD: the noun in the same
) = range(SITE_KINDS := 8)

#: Class words, which stand in slots for whole classes of heads.
NAME, NUMBER, PERSON, IT = CLASS_WORDS = ("<name>", "<number>", "<person>", "<it>")
