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
    blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought catch:caught
    chide:chid,chidden choose:chose,chosen cleave:cleft,clove,cloven cling:clung clothe:clad come:came
    creep:crept deal:dealt dig:dug dive:dove do:did,done,didst draw:drew,drawn dream:dreamt drink:drank,drunk
    drive:drove,driven dwell:dwelt eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found
    flee:fled fling:flung fly:flew,flown forsake:forsook,forsaken freeze:froze,frozen get:got,gotten,gat
    gild:gilt gird:girt give:gave,given go:went,gone grind:ground grow:grew,grown hang:hung have:had,hadst,'d
    hear:heard hew:hewn hide:hid,hidden hold:held keep:kept kneel:knelt know:knew,known lay:laid lead:led
    lean:leant leap:leapt learn:learnt leave:left lend:lent lie:lay,lain light:lit lose:lost make:made
    mean:meant meet:met melt:molten mow:mown pay:paid plead:pled prove:proven rend:rent ride:rode,ridden
    ring:rang,rung rise:rose,risen run:ran saw:sawn say:said see:saw,seen seek:sought sell:sold send:sent
    sew:sewn shake:shook,shaken shave:shaven shear:shorn shine:shone shoe:shod shoot:shot show:shown,shewn
    shrink:shrank,shrunk sing:sang,sung sink:sank,sunk sit:sat slay:slew,slain sleep:slept slide:slid
    sling:slung slink:slunk smell:smelt smite:smote,smitten sneak:snuck sow:sown speak:spoke,spoken,spake
    speed:sped spell:spelt spend:spent spill:spilt spin:spun spit:spat spoil:spoilt spring:sprang,sprung
    stand:stood steal:stole,stolen stick:stuck sting:stung stink:stank,stunk strew:strewn stride:strode,stridden
    strike:struck,stricken string:strung strive:strove,striven swear:swore,sworn sweep:swept swell:swollen
    swim:swam,swum swing:swung take:took,taken teach:taught tear:tore,torn tell:told think:thought thrive:throve
    throw:threw,thrown tread:trod,trodden wake:woke,woken wear:wore,worn weave:wove,woven weep:wept win:won
    wind:wound work:wrought wring:wrung write:wrote,written
""")
PREFIXES = (
    "be", "co", "counter", "cross", "down", "for", "fore", "gain", "inter", "mis", "off", "out", "over", "par",
    "pre", "re", "un", "under", "up", "way", "with",
)  # fmt: skip
#: Irregular past forms that are also verbs of their own. As present forms they stand for themselves.
HOMONYMS = frozenset(
    "bore bound cleft dove fell felt found ground lay rent saw slew smelt spat wound bit rebound resent relent "
    "relay overlay underlay interlay".split()
)
#: Present forms, and the stumps of contractions.
PRESENT = _forms("""
    be:am,is,are,'m,'re,'s,s,m,re,r,art,ai,being have:has,'ve,ve,hath,hast do:does,doth,dost,du go:gon
    say:saith want:wan let:lem give:gim quiz:quizzes gas:gases,gasses focus:focusses bus:buses,busses
""")

#: Verbs that end as if they were inflected.
UNINFLECTED = frozenset(
    """bleed breed deed exceed feed heed need proceed seed speed succeed weed bed embed imbed shed shred sled
    wed bring cling ding fling ping ring sing sling spring sting string swing wing wring zing""".split()
)
#: Verbs whose stems the spelling rules would get wrong.
STEMS = frozenset(
    """ache adhere adore age apprise aquaplane atone avalanche baste belie binge boycott breathe butt cache canoe
    challenge chaperone cite clone cohere commune compete complete concrete condone connote contravene convene
    create cringe cyclone delete demote denote deplete deplore devote dethrone die disunite dye elope emote encore
    enthrone escalope excite excrete exile expedite explore expunge extradite eye finesse frolic gripe hie hinge
    hoe ignite ignore implore impinge incite indite infringe interfere intervene intone invite lie lounge lunge
    mimic misroute nauseate obsolete outmanoeuvre panic paste permeate persevere picnic plunge postpone procreate
    profane promote recite reconcile recreate reignite requite restore reunite revere route scavenge scrounge
    secrete shoe singe sponge supervene taste telephone tie tinge tiptoe toe traffic trepan unite untie underlie
    vie waste welcome add ebb egg err purr putt shirr whirr bias focus refocus canvas chorus bus gas alias
    parallel pilot pivot ballot bigot carol gambol gossip gallop worship hiccup develop envelop scallop wallop
    murmur augur sulphur imperil stencil pencil peril bedevil cavil fulfil distil instil enrol appal annul
    combat debut ski taxi veto echo lasso boo coo woo shoo tattoo moo torpedo solo radio video zero embargo
    bang clang hang long belong prolong throng wrong twang gang overhang harangue fringe twinge syringe avenge
    revenge bivouac sugar collar pillar mortar calendar beggar vinegar summon button mouth smooth bequeath
    betroth froth tooth sheath delineate reroute premiere gel orphan sync arc toboggan benefit profile compile""".split()
)
NOUNS = _forms("""
    man:men woman:women child:children foot:feet tooth:teeth goose:geese mouse:mice louse:lice ox:oxen
    life:lives wife:wives knife:knives leaf:leaves half:halves shelf:shelves wolf:wolves calf:calves
    loaf:loaves thief:thieves self:selves scarf:scarves hoof:hooves elf:elves sheaf:sheaves wharf:wharves
    criterion:criteria phenomenon:phenomena bacterium:bacteria nucleus:nuclei locus:loci fungus:fungi
    stimulus:stimuli focus:foci index:indices matrix:matrices vertex:vertices appendix:appendices axis:axes
    crisis:crises diagnosis:diagnoses larva:larvae genus:genera mitochondrion:mitochondria serum:sera
    movie:movies cookie:cookies calorie:calories prairie:prairies zombie:zombies shoe:shoes toe:toes foe:foes
    canoe:canoes woe:woes ache:aches headache:headaches niche:niches cache:caches moustache:moustaches
    bus:buses gas:gases lens:lenses bias:biases virus:viruses bonus:bonuses campus:campuses status:statuses
    census:censuses fetus:fetuses quiz:quizzes series:series species:species news:news means:means
    clothes:clothes specimen:specimen
""")
