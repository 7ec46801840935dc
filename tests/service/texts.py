"""Made-up text in any amount, no two files alike."""

import random

VERBS = [
    "want",
    "expect",
    "help",
    "ask",
    "warn",
    "remind",
    "wish",
    "need",
    "claim",
    "learn",
    "visit",
    "thank",
]
ENDINGS = [
    "him.",
    "to visit.",
    "that they left.",
    "her to help.",
    "us that it rained.",
    "them the way.",
    "a lot.",
]


def text(seed, sentences=800):
    chance = random.Random(seed)
    lines = []
    for _ in range(sentences):
        number = chance.randrange(len(VERBS))
        verb, ending = VERBS[number], ENDINGS[(number + chance.choice([0, 0, 0, 1, 6])) % len(ENDINGS)]
        opening = chance.choice([f"We {verb}", f"She {verb}ed", f"They were {verb}ing"])
        lines.append(f"{opening} {ending}\n\n")
    return "".join(lines)


def write_texts(folder, files, sentences=800):
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{number}.txt" for number in range(files)]
    for path in paths:
        path.write_text(text(f"{folder.name}/{path.name}", sentences))
    return paths
