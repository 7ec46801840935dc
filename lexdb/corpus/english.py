"""The few English words that bear on where a token, a sentence or a line ends."""

from functools import cache

from lexdb.corpus.words import Hashes, class_table

(
    TITLE,  # keeps its period and never ends a sentence
    ABBREVIATION,  # keeps its period, and ends a sentence before an OPENER
    NUMBERING,  # keeps its period before a number only
    CLITIC,
    DOMAIN,
    SCHEME,
    FUSED_TWO,  # two words written as one: the second is the last two letters
    FUSED_THREE,
    OPENER,  # with a capital, it most likely starts a sentence
    SPEECH,
    UNFINISHED,  # no heading or sentence ends with it
    PREFIX,  # a hyphen after it is the author's, unless the word is known without one
    ENDING,  # no word, so a hyphen before it is the printer's
    CONJUNCTION,
) = (1 << bit for bit in range(14))

_CLASSES = {
    TITLE: """mr mrs ms messrs mme mlle dr drs prof rev hon st mt capt col gen lt lieut sgt maj adm gov sen
        rep reps pres supt v vs viz cf e.g i.e""",
    ABBREVIATION: """etc inc ltd co corp bros jr sr esq dept univ assn ave blvd rd ft lb lbs oz yrs hrs al
        eds esp approx ca cent ibid ph.d jan feb apr aug sept oct nov dec tues thurs fri calif fla sp
        spp""",
    NUMBERING: "no nos p pp vol vols fig figs ch chap sec art ed eq ref op tel ext mar jun jul sep c b d",
    CLITIC: "'s 'd 'm 'll 've 're 'em",
    DOMAIN: "com org net edu gov mil info io uk html htm pdf doc txt jpg xls",
    SCHEME: "http https ftp www mailto",
    FUSED_TWO: """gonna wanna gotta dont didnt doesnt isnt wasnt arent werent couldnt wouldnt shouldnt
        havent hasnt hadnt ive youre theyre youve""",
    FUSED_THREE: "cannot",
    OPENER: """the a an he she it we they you this that these those there his her its our their my your but
        and so yet then however in on at for as if when while after although what why how all some many""",
    SPEECH: """said says say asked asks ask cried cries exclaimed replied answered inquired enquired
        demanded shouted whispered murmured muttered repeated called added continued returned thought
        queried echoed retorted gasped screamed yelled snapped suggested protested urged pleaded wondered
        began interrupted observed remarked responded rejoined ejaculated insisted persisted sighed
        laughed""",
    UNFINISHED: """the a an of to and or but with from by for at in on into that than as is was were are has
        had have his their its my our your said told""",
    PREFIX: "non anti semi self well half multi",
    ENDING: """ed ing ings er ers est ly ness ment ments en ened ening ered ering ern teen teenth ty ties
        tion cial""",
    CONJUNCTION: "and or",
}


@cache
def english_table() -> Hashes:
    """The classes of these words, for `look_up`."""
    return class_table(_CLASSES)
