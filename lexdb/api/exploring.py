"""What is asked of a lexicon: examples, verb bias, search in reverse, and comparison."""

from collections.abc import Iterable
from typing import Any

from lexdb.api.asking import Asking, checked_limit, pattern_named, unseen_note
from lexdb.api.base import Location, Names, split_names, word_list
from lexdb.errors import UsageError
from lexdb.explore import ALTERNATIONS, BIASES, PARTICLES, PASSIVES, chosen
from lexdb.frames import VOICES
from lexdb.store import editions, questions, searching, state
from lexdb.table import Table


class Exploring(Asking):
    def examples(
        self,
        verb: str,
        frame: str | None = None,
        marker: str | None = None,
        *,
        voice: str | None = None,
        corpora: Names | None = None,
        limit: int | None = 10,
    ) -> Table:
        """The sentences behind a verb, frame and marker, clearest first. A `limit` of None gives all."""
        from lexdb.store import citations

        pattern = pattern_named(frame, marker)
        with self.database.read() as connection:
            pool = questions.counted_pool(connection, corpora)
            verb = questions.verb_in(connection, pool, verb)
            wanted = citations.Wanted(verb, *pattern, voice and chosen("voice", voice, VOICES))
            return citations.find(connection, pool, wanted, checked_limit(limit))

    def bias(
        self,
        verbs: Location | Iterable[str] | None = None,
        *,
        passives: str = "transitive",
        particles: str = "exclude",
        corpora: Names | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Transitivity, clause, dative and passive bias: a row for each of `verbs`, a list or a file.

        Passives count as `transitive` or `intransitive`, or you can `exclude` them; uses with particles you
        can `include` or `exclude`. Without `verbs`, every verb has a row.
        """
        from lexdb.explore import bias
        from lexdb.store.evidence import pooled_evidence

        ways = (
            chosen("way to count passives", passives, PASSIVES),
            chosen("way to count particles", particles, PARTICLES),
        )
        words = None if verbs is None else word_list(verbs, encoding)
        with self.database.read() as connection:
            pool = questions.counted_pool(connection, corpora, "bias")

            def measure() -> dict[str, tuple[Any, ...]]:
                evidence = pooled_evidence(connection, pool)
                return bias.biases(evidence, questions.datives(connection, pool), *ways)

            figures = self._kept(connection, pool, ("bias", ways), measure)
            lemmas = (
                dict(zip(figures, figures, strict=True))
                if words is None
                else questions.verbs_in(connection, pool, words)
            )
        rows = (
            (word, lemmas.get(word), *figures.get(lemmas.get(word, ""), bias.unseen()))
            for word in (figures if words is None else words)
        )
        notes = [f"From {', '.join(pool)}; passives: {ways[0]}; particles: {ways[1]}."]
        return Table(("verb", "lemma", *bias.COLUMNS), rows, notes + unseen_note(words or (), lemmas))

    def verbs(
        self,
        frames: Names | None = None,
        markers: Names | None = None,
        *,
        alternation: str | None = None,
        min_count: int = 0,
        max_count: int | None = None,
        bias: str | None = None,
        min_bias: float | None = None,
        max_bias: float | None = None,
        corpora: Names | None = None,
        verdicts: bool = False,
        limit: int | None = None,
    ) -> Table:
        """The verbs that have all the frames and markers, commonest first. A frame may be `np_pp:to`."""
        named = split_names(frames)
        if alternation:
            named += ALTERNATIONS[chosen("alternation", alternation, ALTERNATIONS)]
        patterns = [*map(pattern_named, named), *(pattern_named(None, word) for word in split_names(markers))]
        if max_count is not None and max_count < min_count:
            raise UsageError("--min-count cannot be above --max-count")
        if bias is None and (min_bias, max_bias) != (None, None):
            raise UsageError(f"say which bias to search by, with --bias: {', '.join(BIASES)}")
        low, high = min_bias or 0, 1 if max_bias is None else max_bias
        if not 0 <= low <= high <= 1:
            raise UsageError("--min-bias and --max-bias must be from 0 to 1, in that order")
        with self.database.read() as connection:
            lexicon = editions.edition(connection, corpora)
            words = state.words_counted(connection, state.pool(connection, corpora))
            lexicon = editions.reviewed(lexicon) if verdicts else lexicon
            table = searching.verbs_with(connection, lexicon, patterns, words)
        table[:] = [
            row
            for row in table
            if min_count <= row["count"] and (max_count is None or row["count"] <= max_count)
        ]
        if bias is not None:
            column = f"{chosen('bias', bias, BIASES)}_bias"
            shares = {
                row["verb"]: row[column] for row in self.bias(corpora=corpora) if row[column] is not None
            }
            table.columns += ("bias",)
            table[:] = [
                row | {"bias": shares[row["verb"]]}
                for row in table
                if low <= shares.get(row["verb"], -1) <= high
            ]
        return _first(table, limit)

    def compare(
        self, first: Names, second: Names, *, fdr: float = 0.05, min_count: int = 20, limit: int | None = None
    ) -> Table:
        """The verbs whose frames differ between two corpora, or two pools, with the largest effect first."""
        from lexdb.explore.comparison import compare
        from lexdb.store.evidence import pooled_evidence

        if not 0 < fdr <= 1 or min_count < 1:
            raise UsageError("--fdr must be above 0 and at most 1, and --min-count at least 1")
        with self.database.read() as connection:
            pools = [questions.counted_pool(connection, names) for names in (first, second)]
            if shared := set(pools[0]) & set(pools[1]):
                raise UsageError(f"{min(shared)!r} is on both sides: compare two different corpora")
            evidence = [pooled_evidence(connection, pool) for pool in pools]
        return _first(compare(evidence[0], evidence[1], fdr, min_count), limit)


def _first(table: Table, limit: int | None) -> Table:
    if limit and checked_limit(limit) and len(table) > limit:
        table.notes.append(f"The first {limit:,} of {len(table):,} verbs.")
        del table[limit:]
    return table
