"""The peers' side of `benchmarks.grammar_speed`, run by a Python that has nltk and bllipparser.

It reads a JSON request, and prints the trees and the CPU seconds of parsing alone.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

Parser = Callable[[list[str]], str]


def bllip(request: dict[str, Any]) -> Parser:
    """The first stage only, asked for its one best parse."""
    from bllipparser import RerankingParser

    parser = RerankingParser()
    parser.load_parser_model(request["model"], nbest=1)

    def parse(words: list[str]) -> str:
        found = parser.parse(words, rerank=False)
        return str(found[0].ptb_parse) if len(found) else ""

    return parse


def viterbi(request: dict[str, Any]) -> Parser:
    """The treebank's rules by relative frequency, with tags as terminals."""
    import nltk

    rules = [
        nltk.Production(
            nltk.Nonterminal(parent), [c[1:] if c[0] == "(" else nltk.Nonterminal(c) for c in children]
        )
        for parent, *children in request["rules"]
    ]
    parser = nltk.ViterbiParser(nltk.induce_pcfg(nltk.Nonterminal("TOP"), rules), max_time=None)
    return lambda tags: str(next(parser.parse(tags)).prob())


def main() -> None:
    request = json.load(sys.stdin)
    parse = {"bllip": bllip, "viterbi": viterbi}[request["peer"]](request)
    started = time.process_time()
    results = [parse(sentence) for sentence in request["sentences"]]
    print(json.dumps({"results": results, "seconds": time.process_time() - started}))


if __name__ == "__main__":
    main()
