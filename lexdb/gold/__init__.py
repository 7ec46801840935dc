"""Dictionary files in, entries in our frames out."""

GOLD_FORMATS = ("table", "wordnet", "verbnet", "oald")
