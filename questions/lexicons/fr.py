"""French."""

from questions.lexicons.lexicon import Lexicon, NumberWords, Spelling, TranslationChecks

NUMBERS = NumberWords(
    names="zero|aucune?|jamais|rien|personne une? deux trois quatre cinq six sept huit neuf "
    "dix onze douze treize quatorze quinze seize dix-sept dix-huit dix-neuf vingt",
    phrases={
        r"^(?:autour de|approximativement|dans les|peut-etre) ": "",
        r"\b(?:plus ou moins|a peu pres)\b": "",
        r"^(?:entre|de) (?=.* (?:et|a) )": "",
        r"^moins (?=\d)": "-",
        r"^pas (?:du tout$|de |d')": "0 ",
        r"\b[dl]'": "",
        r"^dix (?=sept|huit|neuf)": "dix-",
        r"^(?:une )?demie?[- ]douzaine\b": "6",
        r"^(?:une )?dizaine\b": "10",
        r"^(?:une )?douzaine\b": "12",
        r"^(?:une )?quinzaine\b": "15",
        r"^(?:une )?vingtaine\b": "20",
        r"^(?:une? )?demie?\b-?| et demie?\b": " 1/2 ",
    },
    homonyms={"neuf": "age an annee anciennete"},  # brand new
    fillers="degre deg fois x environ env par chaque de le la",
    multipliers="cent mille million milliard demi demie quart tiers dizaine douzaine centaine",
    joiners="a et ou",
    plural="(?<=.)[sx]$",
    aliases={
        "h": "heure",
        "j": "jour",
        "l": "litre",
        "mn": "minute",
        "annee": "an",
        "pourcent": "%",
    },
)

SPELLING = Spelling(
    articles="le la les un une des",
    negations="ne n pas non ni sans jamais aucun aucune rien nul nulle guère plus moins sauf hors",
    lookalikes="dessus dessous intérieur inférieur intérieure inférieure ou où sur sûr du dû "
    "cote côte côté tache tâche mur mûr sale salé salle jeune jeûne poison poisson foret forêt "
    "marche marché chauffe chauffé eau peau four fours jour jours frais froid trois treize seize "
    "chaud chaux cave carte gaz gazon vitre litre poêle pôle avez aviez aurez auriez êtes étiez",
    affixes=r"(?:er)?i?ez$|(?:er)?i?ons$|^(?:dé|re|ré)",
)

STREET = r"(?:rue|avenue|av\.|boulevard|bd|chemin|impasse|allee|route|quai|ruelle|square)"
ENERGY = r"(?:electricite|energie|courant)"
BRANDS = r"(?:Energy\sStar|Green\sButton|Heures\s[CP])"
CONCERNS = {
    "contact": r"(?i:\b(?:arobase|at)\s\w+\spoint\s\w)",
    "place": rf"""
        (?i: \b\d+\s?(?:bis|ter|[a-d])?,?\s(?:{STREET}|place\sd[eu]s?)\s\w )
        | \b(?i:{STREET})\s(?:d[eu]s?\s|d')?(?:la\s|l')?[A-Z]
        | \b\d{{5}}\s[A-Z][a-z] | \b[A-Z]\d[A-Z]\s?\d[A-Z]\d\b
        | (?i: \b(?:au\s(?:numero|n[o°])|appartement|appt?\.?)\s?(?:n[o°]\s?)?\d+[a-z]?\b
            (?!\s(?:pieces|chambres)) )
        | (?i: \bla\s(?:maison|villa)\s\w+\s(?:pres|a\scote|en\sface|au\scoin|au\sbout|derriere)\b )
    """,
    "name": rf"""
        \b(?:M\.|(?i:mr|mme|mlle|monsieur|madame|mademoiselle|dr|docteur)\b\.?)\s\w
        | (?<=[a-z,]\s)(?!{BRANDS})[A-Z][a-z]+(?:-[A-Z][a-z]+)?\s(?:d[eu]\s(?:la\s)?)?[A-Z][a-z]+
        | (?i:\b(?:voisine?|amie?|proprietaire|fils|fille|femme|mari|famille),?\s)[A-Z][a-z]
        | \b(?:[Ll]es|[Cc]hez)\s[A-Z][a-z]
    """,
    "identity": r"""(?i:
        \b(?:votre|vos|ton|tes|leurs?)\s(?:\w+\s)?
            (?:(?:pre)?noms?|adresses?|(?:e-?)?mail|courriel|anniversaire|employeur)\b
        | \b(?:pre)?noms?\sde\s(?:votre|vos|ton|ta|tes|famille)\b | \bappell?e[sz]?-(?:vous|tu)\b
        | \bcomment\ss'appell | \bcode\spostal\b | \bdate\sde\snaissance\b | \bimmatriculation\b
        | \b(?:numero|n[o°])\s(?:de\s|d'|du\s)?(?:votre\s)?
            (?:tel\w*|portable|compte\w*|client|contrat|passeport|securite|rue|avs|pdl)\b
        | \bquelle\s(?:rue|adresse|ecole)\b | \biban\b | \bhabite[sz]\sou\b
        | (?:^|,\s)ou\s(?:est-ce\sque\s(?:vous|tu)\s)?(?:habite|vivez|vis\b|travaille)
    )""",
    "sensitive": r"""(?i:\b(?:
        revenus?|salaires?|gagne(?:[sz]|-t)|dettes?|\w*endett\w+|allocations?|rsa|epargne
        |aides?\s(?:sociales?|de\sl'etat)|croyante?s?|quelle\sorigine|respirateur
        |religi\w+|eglise|mosquee|synagogue|prie[rsz]|prieres?|messe|vot(?:e[sz]?|er)|politiques?
        |ethni\w+|race|immigr\w+|\w*sex\w+|gays?|lesbiennes?|transgenres?|grossesse|divorc\w+
        |(?:etes|es|est)(?:-\w+)?\s(?:enceinte|mariee?)s?|femmes?\senceintes?|maries|pacse\w*
        |handicap\w*|invalid\w+|malad\w+|medic\w+|medecins?|sante|casier|prison|police|chom\w+
        |musulman\w*|chretien\w*|juifs?|juives?|hindou\w*|sikhs?|catholiques?|protestant\w*
        |bouddhistes?|athees?|ramadan|s?h?abbat|diabet\w+|cancer|asthm\w+|demence|alzheimer
        |depressi\w+|autis\w+|menta(?:l\w*|ux)|vih|sida|cpap|ppc|apnees?|dialyse|oxygene
        |fauteuil\sroulant|alcool\w*|drogues?|cannabis|nationalite|citoyen\w*|refugie\w*|asile
        |titre\sde\ssejour|sans[-\s]papiers
    )\b)""",
    "security": r"""(?i:
        \b(?:quand|a\squel(?:le)?s?\s(?:heure|moment|date|periode)s?|quels\sjours)\b
            (?!\s(?:vous|tu|il|elle|on)\b).{0,50}
            \b(?:absent\w*|vide|inoccupe\w*|vacances|partez|pars|quittez|sortez|personne\sa)\b
        | \b(?:cambriol\w+|alarmes?|mots?\sde\spasse|digicode|objets\sde\svaleur|coffre-fort)\b
        | \bdouble\sdes?\scle | \bclef?s?\sde\s(?:secours|rechange)\b | \bcache[sz]\b.{0,15}\bcle
    )""",
    "restates": rf"""(?i:
        \b(?:combien|montant|quel(?:le)?\s(?:est|etait)|moyenne|derniere)\b.{{0,40}}\bfactures?\b
        | \bfactures?\b.{{0,35}}\b(?:elevee|basse|chere|lourde|mensuelle|annuelle|depasse)s?\b
        | \b(?:combien|beaucoup|plus|moins|quantite|consommateur)\s(?:d'|de\s){ENERGY}\b
        | \b(?:paye|paie|depense)[sz]\b.{{0,30}}\b(?:pour|en|d')\s?(?:l'|le\s)?{ENERGY}\b
        | \b(?:votre|ta)\sconsommation\s(?:electrique|annuelle|mensuelle|d'{ENERGY})
    )""",
}

GLOSSARY = {
    "floor area": r"surface|superficie|m2\b|metres carres|combien de (?:pieces|chambres|etages)",
    "people": r"personnes|enfant|adulte|ados?\b|adolescent|occupant|habitants",
    "work from home": r"teletravail|vacances|absen|retraite|quelqu un .*(?:maison|chez vous)",
    "insulation": r"isol(?:ation|ant|e)|vitrage|fenetres|courants? d air",
    "heating": r"chauffage|chauffez|radiateur|chaudiere|convecteur",
    "heat pump": r"pompes? a chaleur|pac\b",
    "floor heating": r"(?:plancher|sol)s? chauffant|chauffage (?:au|par le) sol",
    "space heater": r"(?:chauffage|radiateur)s? (?:\w+ )?(?:d appoint|mobile|soufflant)",
    "heating cable": r"(?:cable|cordon|ruban)s? chauffant|chauffe moteur",
    "thermostat": r"thermostat|quelle temperature",
    "gas": r"gaz\b|fioul|mazout|bois\b|granules|pellet|propane|charbon",
    "air conditioning": r"clims?\b|climatis",
    "fan": r"ventilateur",
    "hot water": r"eau chaude|chauffe eau|cumulus|douche|bains\b|baignoire",
    "cooking": r"cuisin(?:ez|er|iere)|cuisson|fours?\b|micro ondes|bouilloire|friteuse",
    "freezer": r"congelateur|frigo|refrigerateur|cave a vin",
    "laundry": r"linge|lessive|machines? a laver|secheuse",
    "line dry": r"etend\w+ .*linge|etendoir|corde a linge|air libre",
    "dishwasher": r"vaisselle",
    "light": r"lumiere|ampoule|lampe|eclairage",
    "led": r"leds?\b|halogene|incandescen|fluocompact",
    "grow light": r"(?:lampe|eclairage)s? (?:horticole|de croissance|pour .*plantes)",
    "computer": r"tv\b|teles?\b|televis|ordinateur|console|ecran|jeux video",
    "server": r"serveur|nas\b",
    "unplug": r"debranch|veille\b|eteign",
    "electric car": r"(?:voiture|vehicule)s? (?:electrique|hybride)|recharg\w+ .*voiture|wallbox",
    "pool": r"piscine",
    "hot tub": r"jacuzzi|spas?\b|bains? a remous",
    "sauna": r"sauna|hammam",
    "aquarium": r"aquarium|terrarium|vivarium",
    "pet": r"anima(?:l|ux)|chiens?\b|chats?\b",
    "dehumidifier": r"deshumidificateur",
    "mechanical ventilation": r"vmc\b|ventilation|purificateur",
    "workshop kiln": r"atelier|poterie|souder|outils",
    "garden": r"jardin|serre\b|tondeuse",
    "pond": r"bassin|etang|fontaine",
    "well pump": r"puits|forage|pompes? (?:a eau|de relevage|d arrosage)",
    "solar panel": r"panneaux? solaire|photovolta",
    "battery": r"batterie",
}

TRANSLATION_CHECKS = TranslationChecks(
    counts="deux trois quatre cinq six sept huit neuf dix onze douze",
    negation=r"ne|n(?=')|non|pas|jamais|aucune?|rien|ni|sans",
)

LEXICON = Lexicon(NUMBERS, SPELLING, CONCERNS, GLOSSARY, translation_checks=TRANSLATION_CHECKS)
