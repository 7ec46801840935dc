"""The bits of `Tokens.shapes`."""

from lexdb.corpus import characters

HAS_LOWER = characters.LOWER
HAS_UPPER = characters.UPPER
HAS_DIGIT = characters.DIGIT
HAS_HYPHEN = characters.HYPHEN
HAS_SYMBOL = characters.SYMBOL  # any other character: punctuation, or the apostrophe of a clitic
SPACED = characters.SPACE  # white space comes before it
OPENS_UNIT = characters.BREAK
CAPITAL = 128  # its first character is a capital

HAS_LETTER = HAS_LOWER | HAS_UPPER
#: A token with none of these bits is made of letters alone.
NOT_ALPHABETIC = HAS_DIGIT | HAS_HYPHEN | HAS_SYMBOL
