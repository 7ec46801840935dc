"""The words whose lemmas no spelling rule gives."""


def _forms(entries: str) -> dict[str, str]:
    """Read entries like `lemma:form,form`."""
    pairs = (entry.split(":") for entry in entries.split())
    return {form: lemma for lemma, forms in pairs for form in forms.split(",")}


#: Past tenses and participles. They are also looked for after a prefix: overtook, rewritten.
PAST = _forms("""
    abide:abode arise:arose,arisen awake:awoke,awoken be:was,were,been,wast,wert bear:bore,borne,born
    beat:beaten become:became beget:begot,begat,begotten begin:began,begun behold:beheld bend:bent
    bereave:bereft beseech:besought bid:bade,bidden bind:bound bite:bit,bitten bleed:bled bless:blest
    blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought
    catch:caught chide:chid,chidden choose:chose,chosen cleave:cleft,clove,cloven cling:clung clothe:clad
    come:came creep:crept deal:dealt dig:dug dive:dove do:did,done,didst draw:drew,drawn dream:dreamt
    drink:drank,drunk drive:drove,driven dwell:dwelt eat:ate,eaten fall:fell,fallen feed:fed feel:felt
    fight:fought find:found flee:fled fling:flung fly:flew,flown forsake:forsook,forsaken
    freeze:froze,frozen get:got,gotten,gat gild:gilt gird:girt give:gave,given go:went,gone grind:ground
    grow:grew,grown hang:hung have:had,hadst,'d hear:heard hew:hewn hide:hid,hidden hold:held keep:kept
    kneel:knelt know:knew,known lay:laid lead:led lean:leant leap:leapt learn:learnt leave:left lend:lent
    lie:lay,lain light:lit lose:lost make:made mean:meant meet:met melt:molten mow:mown pay:paid plead:pled
    prove:proven rend:rent ride:rode,ridden ring:rang,rung rise:rose,risen run:ran saw:sawn say:said
    see:saw,seen seek:sought sell:sold send:sent sew:sewn shake:shook,shaken shave:shaven shear:shorn
    shine:shone shoe:shod shoot:shot show:shown,shewn shrink:shrank,shrunk sing:sang,sung sink:sank,sunk
    sit:sat slay:slew,slain sleep:slept slide:slid sling:slung slink:slunk smell:smelt smite:smote,smitten
    sneak:snuck sow:sown speak:spoke,spoken,spake speed:sped spell:spelt spend:spent spill:spilt spin:spun
    spit:spat spoil:spoilt spring:sprang,sprung stand:stood steal:stole,stolen stick:stuck sting:stung
    stink:stank,stunk strew:strewn stride:strode,stridden strike:struck,stricken string:strung
    strive:strove,striven swear:swore,sworn sweep:swept swell:swollen swim:swam,swum swing:swung
    take:took,taken teach:taught tear:tore,torn tell:told think:thought thrive:throve throw:threw,thrown
    tread:trod,trodden wake:woke,woken wear:wore,worn weave:wove,woven weep:wept win:won wind:wound
    work:wrought wring:wrung write:wrote,written
""")
PREFIXES = (
    "be", "counter", "cross", "dis", "down", "fore", "for", "gain", "inter", "mis", "out", "over", "par",
    "pre", "re", "sub", "under", "un", "up", "way", "with",
)  # fmt: skip


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Irregular past forms that are also verbs of their own. As present forms they stand for themselves.
HOMONYMS = _words("bore bound fell found ground lay overlay rent saw slew smelt wound")
#: Present forms, and the stumps of contractions.
PRESENT = _forms("""
    be:am,is,are,'m,'re,'s,s,m,re,r,art,ai,being,'tis,tis,'twas have:has,'ve,ve,hath,hast
    do:does,doth,dost,du go:gon say:saith want:wan let:lem give:gim quiz:quizzes gas:gasses bus:busses
    singe:singeing miss:missing diss:dissing
""")
#: Verbs that end as if they were inflected, or look like an irregular form after a prefix.
UNINFLECTED = _words("""
    belay bleed breed bring cling deed dissent embed exceed feed fling heed imbed need parent parlay present
    proceed rebound refound relay relent resent ring seed shed shred sing sling speed spring sting string
    succeed swing waylay wed weed wring
""")
#: Verbs whose stems the spelling rules would get wrong.
STEMS = _words("""
    ache add adhere adore alias annul appal arc atone augur awe bang baste become bedevil beggar belie
    bequeath betroth bias binge bite bivouac blaspheme boo boomerang boycott breathe bus butt cabin
    cache cajole calendar canoe canvas carol catalog cavil chagrin chaperone chisel chorus cite clang clone
    cohere collar combat compete complete concrete condole condone connote console contravene convene coo
    counsel create cringe debut delete delineate demote denote deplete deplore dethrone devil devote dialog
    die dispel distil disunite douche dye ebb echo egg elope embargo emote enrol enthrone err escape excite
    excrete exhale expedite explore expunge extradite eye fang finesse focus foretell fringe frolic froth
    fulfil gambol gang gas gazette gel gossip hale hang hie hinge hoe hogtie ignite ignore impale imperil
    impinge implore incite indite infringe inhale instil interfere intervene intone invalid invite kidnap
    lasso lie lounge lunge mimic moo mortar mouth murmur nauseate nonplus note occur overawe overcome owe
    panic parallel parole paste pencil peril permeate persevere phone picnic pillar pipette pirouette pistol
    plunge postpone premiere procreate profane promote prune purr pyramid quell quiz quote radio recite
    regale requite restore retell revere rope route sandal scale score scrounge secrete shoe shoo shore
    silhouette ski sleuth slope smooth snore solo sortie sponge squall stencil stone store sugar sulphur
    supervene surveil sync tassel taste tattoo taxi telephone telescope tie tinge tinsel tiptoe toe tooth
    torpedo traffic twang twinge underlie unite unravel untie veto video vie vote waste welcome whale whirr
    woo worship write yell zero zone
""")
NOUNS = _forms("""
    man:men woman:women child:children foot:feet tooth:teeth goose:geese mouse:mice louse:lice ox:oxen
    life:lives wife:wives knife:knives leaf:leaves half:halves shelf:shelves wolf:wolves calf:calves
    loaf:loaves thief:thieves self:selves scarf:scarves hoof:hooves elf:elves sheaf:sheaves wharf:wharves
    criterion:criteria phenomenon:phenomena bacterium:bacteria nucleus:nuclei locus:loci fungus:fungi
    stimulus:stimuli focus:foci index:indices matrix:matrices vertex:vertices appendix:appendices axis:axes
    crisis:crises diagnosis:diagnoses larva:larvae genus:genera mitochondrion:mitochondria serum:sera
    movie:movies cookie:cookies calorie:calories prairie:prairies zombie:zombies shoe:shoes toe:toes
    foe:foes canoe:canoes woe:woes ache:aches headache:headaches niche:niches cache:caches
    moustache:moustaches bus:buses gas:gases lens:lenses bias:biases virus:viruses bonus:bonuses
    campus:campuses status:statuses census:censuses fetus:fetuses quiz:quizzes series:series species:species
    news:news means:means clothes:clothes specimen:specimen
""")
