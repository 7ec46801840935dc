"""The peer of the brent reader: its cues counted by word form with a regex and a Counter, in one pass.

It stores nothing, cleans nothing and tests nothing. Run it as `python plain_counter.py FOLDER`.
"""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

TOKEN = re.compile(r"[A-Za-z]+(?:'[a-z]+)?|[^\sA-Za-z]")
SUBJ = {"i", "he", "she", "we", "they"}
OBJ = {"me", "him", "us", "them"}
SUBJ_OBJ = {"you", "it", "yours", "hers", "ours", "theirs"}
DET = {"a", "an", "the", "her", "his", "its", "my", "our", "their", "your", "this", "that", "whose"}
TNS = {
    "has",
    "have",
    "had",
    "am",
    "is",
    "are",
    "was",
    "were",
    "do",
    "does",
    "did",
    "can",
    "could",
    "may",
    "might",
    "must",
    "will",
    "would",
}
END = {"when", "before", "after", "as", "while", "if", ".", "?", "!", ",", ";", ":"}
BLOCKERS = DET | {"of", "in", "on", "at", "by", "for", "with", "from"}


def object_end(words: list[str], lower: list[str], at: int) -> int:
    if lower[at] in OBJ or lower[at] in SUBJ_OBJ:
        return at + 1
    while words[at][0].isupper() and lower[at] not in SUBJ:
        at += 1
    return at


def cue(words: list[str], lower: list[str], at: int) -> tuple[str, str] | None:
    word, following = lower[at], lower[at + 1]
    end = object_end(words, lower, at)
    if end > at and lower[end] in END:
        return "np", ""
    opens = following in DET or following in SUBJ or following in SUBJ_OBJ or words[at + 1][0].isupper()
    if (word == "that" and opens) or word in SUBJ or (word in SUBJ_OBJ and following in TNS):
        return "that", ""
    return ("inf", following) if word == "to" else None


def main() -> None:
    counts: Counter[tuple[str, str, str]] = Counter()
    for path in sorted(Path(sys.argv[1]).rglob("*.gz")):
        words = [".", *TOKEN.findall(gzip.decompress(path.read_bytes()).decode()), *"...."]
        lower = [word.lower() for word in words]
        for at in range(1, len(words) - 4):
            if not lower[at].isalpha() or lower[at - 1] in BLOCKERS:
                continue
            found = cue(words, lower, at + 1)
            if not found and (end := object_end(words, lower, at + 1)) > at + 1:
                found = cue(words, lower, end)
                found = found and ("np_" + found[0], found[1])
            counts[lower[at], *(found or ("", ""))] += 1
    print(len(counts))


if __name__ == "__main__":
    main()
