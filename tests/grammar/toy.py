"""A made-up treebank, and random trees."""

import random

from hypothesis import strategies as st

from lexdb.grammar.trees import Tree, parse_tree

NOUNS = ["table", "dog", "garden", "teacher", "letter", "kitchen"]


def treebank(size=300, seed=0):
    """Any verb may take a wh-clause as its complement, and any object may take one as a relative."""
    chance = random.Random(seed)

    def noun():
        if chance.random() < 0.3:
            return f"(NP (PRP {chance.choice(['it', 'you'])}))"
        adjectives = " ".join(
            f"(JJ {chance.choice(['old', 'red'])})" for _ in range(chance.choice([0, 0, 1, 2]))
        )
        return f"(NP (DT the) {adjectives} (NN {chance.choice(NOUNS)}))"

    def sentence():
        verb = f"(VBD {chance.choice(['saw', 'liked', 'showed', 'asked'])})"
        where = f"(SBAR (WHADVP (WRB where)) (S {noun()} (VP (VBD slept))))"
        place = f"(PP (IN {chance.choice(['in', 'near'])}) {noun()})"
        rest = chance.choice(["", where, place])
        complements = f"(NP {noun()} {rest})" if rest and chance.random() < 0.5 else f"{noun()} {rest}"
        return parse_tree(f"( (S {noun()} (VP {verb} {complements}) (. .)))")

    return [sentence() for _ in range(size)]


def trees(labels=("S", "NP", "VP", "NP-SBJ-1", "A^B", "@X"), tags=("NN", "VB", ",", "-LRB-"), leaves=12):
    words = st.text("abé\\*#;<&'\"-猫", min_size=1, max_size=4)
    tagged = st.builds(lambda tag, word: Tree(tag, None, word), st.sampled_from(tags), words)

    def phrase(children):
        return st.builds(Tree, st.sampled_from(labels), st.lists(children, min_size=1, max_size=5))

    return phrase(st.recursive(tagged, phrase, max_leaves=leaves))


def deep(depth):
    return "(S (NN a) " * depth + "(NN b)" + ")" * depth
