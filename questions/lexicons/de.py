"""German. An umlaut may be typed as "ue" or the like, so patterns have "ue?"."""

from questions.lexicons.lexicon import Lexicon, NumberWords, Spelling, TranslationChecks

NUMBERS = NumberWords(
    names="null|kein(?:e[mnrs]?|s)?|nie(?:mals|mand)?|nichts ein(?:e[mnrs]?|s)? zwei|zwo drei vier "
    "fue?nf sechs sieben acht neun zehn elf zwoe?lf dreizehn vierzehn fue?nfzehn sechzehn siebzehn "
    "achtzehn neunzehn zwanzig",
    phrases={
        r"^(?:ungefae?hr|zirka|um die|vielleicht|gar|zwischen|von) ": "",
        r"^minus (?=\d)": "-",
        r"mal\b": " mal",
        r"^(?:ein )?halbes dutzend\b": "6",
        r"^(?:ein )?dutzend\b": "12",
        r"^anderthalb\b": "1 1/2",
        r"^(?:eine?n? )?halb(?:e[nrs]?)?\b|(?:und)?einhalb\b": " 1/2",
    },
    fillers="grad mal x stuck stk etwa ungefahr ca circa pro je jede jeden am im in der oder so "
    "alt",
    multipliers="hundert tausend tsd million mio dutzend halb halbe viertel drittel paar",
    joiners="bis und oder",
    plural="(?<=...)(?:e[nr]?|ern|s)$",
    aliases={"h": "stund", "std": "stund", "qm": "m2", "quadratmet": "m2", "prozent": "%"},
)

SPELLING = Spelling(
    articles="der die das den dem des ein eine einen einem einer eines",
    negations="nicht nichts nie niemals niemand nein kein keine keinen keinem keiner keines ohne "
    "weder kaum",
    lookalikes="schon schön zahlen zählen zahlt zählt zahler zähler wurde würde wurden würden "
    "werden hatte hätte hatten hätten waren wären konnten könnten können mussten müssten müssen "
    "drucken drücken küche kuchen kirche kochen kühlen kohlen nacht nach warten wärmen leben "
    "lieben heizen heissen mieter meter bad band boden baden wäsche wasser unter unser mehr meer",
    affixes=r"^(?:an|ab|auf|aus|ein|um|un|zu|vor|ver)|t?en$",
    substitutes={"ä": "ae", "ö": "oe", "ü": "ue"},
)

STREET = r"(?:strasse|str\b\.?|weg|gasse|allee|platz|ring|damm|ufer)"
ENERGY = r"(?:strom|energie|elektrizitae?t)"
KIN = r"(?:Nachbar(?:in|n)?|Freund(?:in)?|Vermieter(?:in)?|Sohn|Tochter|Mann)"
CONCERNS = {
    "contact": r"(?i:\b(?:at|ae?t)\s\w+\spunkt\s\w)",
    "place": rf"""
        (?i: {STREET}\s?\d+[a-z]?\b(?!\s(?:stunden|minuten|mal|tage|km|meter|lampen)) )
        | \b(?:der|die)\s(?:[A-Z][\w-]+|[A-Z]\w+er\s)(?i:strasse|gasse|allee)\b
        | \b\d{{5}}\s(?!Euro|Watt|Liter|Kilo|Quadrat|Franken|Stunden)[A-Z][a-z]
        | (?i: \b(?:in\s(?:der\s)?|haus\s?|wohnung\s)(?:nummer|nr\.?)\s?\d+ )
        | (?i: \b(?:das|dem|im)\s\w+\shaus\s(?:an|am|bei|beim|neben|gegenue?ber|hinter)\b )
    """,
    # Every noun has a capital, so two capitals in a row are not enough.
    "name": rf"""
        \b(?:Herrn?|Hr\.|Fr\.|Dr\.|Prof\.|Ing\.)\s[A-Za-z]
        | (?<![Ii]hre\s)(?<![Ee]ine\s)(?<!hrer\s)\b(?:Frau|Familie)\s[A-Z][a-z]
        | \b[Mm]eine?[mnr]?\s(?:Frau|{KIN}),?\s[A-Z][a-z]
        | \b(?:als|wie|bei|von|[Kk]ennen\sSie|[Kk]ennst\sdu|Hat|Ist|Nutzt|Heizt)\s
            (?!Sie\b|Ihr|Dein|Eu[er]|Energy\s|Green\s|Smart\s)[A-Z][a-z]+(?:-[A-Z][a-z]+)?\s
            (?!Sie\b|Ihr|Strom|Energie)[A-Z][a-z]+
    """,
    "identity": r"""(?i:
        \b(?:ihr|dein|eue?r)(?:e[mnrs]?)?\s(?:\w+\s)?
            (?:(?:vor|nach|familien)?namen?|[\w-]*adresse|anschrift|(?:e-?)?mail|geburtstag
            |arbeitgeber)\b
        | \b(?:telefon|handy|mobil|ruf|konto|kunden|zae?hler|haus|pass|ausweis|ahv|\w*versicherungs)
            -?(?:nummer|nr)\b
        | \b(?:postleitzahl|plz|geburtsdatum|\w*kennzeichen|nummernschild|iban)\b
        | \bwie\sheiss(?:en|t)\b | \bwelcher?\s(?:strasse|schule)\b
        | \bwo\s(?:genau\s)?(?:wohn|leb|arbeit)
    )""",
    "sensitive": r"""(?i:
        einkommen|gehalt\b|religi|krank|behinder|gesundheit|sexu|sauerstoff|dialyse|rollstuhl
        |diabet|asthma|alkohol|drogen|cannabis|medikament|medizin|schwanger|arbeitslos|moschee
        | \b(?:
        lohn|verdien\w+|schulden|\w+schuldet|sozialhilfe|bue?rgergeld|wohngeld|hartz
        |(?:iv|ahv|invaliden)-?rente|ergae?nzungsleistung\w*|grundsicherung|ersparnisse
        |herkunft|staatliche\w?\s(?:hilfe|unterstue?tzung)|wen\s.{0,20}\b(?:ge)?wae?hl\w+
        |schufa|kirchen?|gottesdienst|synagoge|beten|betest|konfession|glae?ubig|partei|politi\w+
        |ethni\w+|rasse|migra\w+|\w*gewandert|auslae?nder\w*|sex|schwul|lesbisch|transgender
        |geschieden|verheiratet|pflege(?:bed|grad|bett)\w*|vorbestraft|vorstrafen?|gefae?ngnis
        |polizei|muslim\w*|moslem\w*|christ(?:en|in|lich)?|jue?disch|juden?|hindus?|sikhs?|kathol\w+
        |evangelisch|buddhist\w*|atheist\w*|ramadan|s(?:ch)?abbat|krebs\w*|demen[tz]\w*|depress\w+
        |autis\w+|psychi\w+|hiv|cpap|\w*apnoe\w*|beatmung\w*|nationalitae?t|staats(?:ang|bu)\w+
        |\w*flue?chtling\w*|geflue?chtet\w*|asyl\w*|aufenthalts(?:titel|status)
    )\b)""",
    "security": r"""(?i:
        \b(?:wann|wie\s?viel\suhr|welchen\s(?:tagen|zeiten|wochen))\b.{0,50}
            \b(?:weg|leer|\w*urlaub|ferien|verreis\w+|abwesend|unterwegs|niemand|ausser\shaus
            |verlassen|nicht\s(?:zu\s?hause|daheim))\b
        | \b(?:einbr[eu]ch\w*|alarm\w*|wertsachen|wertgegen\w+|tresor)\b
        | \b(?:haus|wohnung)\b.{0,20}\bleer\b
        | passwoe?rt | kennwort | (?:ersatz|zweit|reserve|haus)schlue?ssel
    )""",
    "restates": rf"""(?i:
        \b(?:wie\s?(?:viel|hoch|gross|teuer)|durchschnittlich\w*|monatlich\w*|letzte\w?)\b.{{0,40}}
            (?:rechnung|abschlag|{ENERGY}kosten)
        | (?:rechnung|{ENERGY}kosten)\w*\b.{{0,20}}\b(?:hoch|niedrig|teuer|ue?ber\s\d+)\b
        | \b(?:(?:wie)?viel|mehr|weniger)\s{ENERGY}\b
        | \b(?:(?:be)?zahl(?:en|st|t)|geben|gibst)\s.{{0,30}}\bfue?r\s(?:den\s)?{ENERGY}\b
        | \b(?:ihr|dein|euer)\s(?:\w+\s)?(?:{ENERGY}|jahres\w*)verbrauch
    )""",
}

GLOSSARY = {
    "floor area": r"wohnflae?che|quadratmeter|m2\b|qm\b|wie viele (?:\w*zimmer|rae?ume|etagen)",
    "people": r"personen|kinder|erwachsene|jugendliche|bewohner",
    "work from home": r"home ?office|urlaub|ferien|ruhestand|jemand .*(?:zu ?hause|daheim)",
    "insulation": r"\w*dae?mm(?:ung|t)|isolier|\w*verglas|fenstern?\b|zugluft",
    "heating": r"\w*heiz",
    "heat pump": r"\w*wae?rmepumpe",
    "floor heating": r"\w*bodenheizung",
    "space heater": r"heiz(?:lue?fter|strahler|gerae?t)|\w*radiator|infrarotheiz",
    "heating cable": r"heiz(?:band|kabel)|frostwae?chter|begleitheizung",
    "thermostat": r"\w*thermostat|welche temperatur",
    "gas": r"(?:erd)?gas(?!t)|(?:heiz)?oe?l|(?:brenn)?holz|pellet|kohle\b|fernwae?rme",
    "air conditioning": r"\w*klima(?:anlage|gerae?t|tisier)",
    "fan": r"\w*ventilator",
    "hot water": r"warmwasser|warmes wasser|\w*boiler|durchlauferhitzer|dusch|badewanne|baden\b",
    "cooking": r"koch|back(?:en|ofen)|\w*herd\b|mikrowelle|wasserkocher|\w*fritteuse",
    "freezer": r"gefrier|tiefkue?hl|\w*kue?hlschr",
    "laundry": r"wae?sche|waschmaschine|trockner|tumbler",
    "line dry": r"wae?sche(?:leine|stae?nder|spinne)|an der luft|leine\b",
    "dishwasher": r"geschirr|spue?lmaschine",
    "light": r"(?:aussen)?licht|\w*lampe|\w*leucht|glue?hbirne",
    "led": r"leds?\b|halogen|glue?h(?:birne|lampe)|energiesparlampe",
    "grow light": r"pflanzen(?:lampe|licht|leuchte)",
    "computer": r"tv\b|fernseh|computer|pcs?\b|laptop|\w*konsole|bildschirm",
    "server": r"\w*server|nas\b",
    "unplug": r"stand ?by|ausstecken|ausschalten|steckerleiste",
    "electric car": r"(?:elektro|e )(?:auto|fahrzeug)|wallbox|laden .*auto|auto .*(?:ge)?laden",
    "pool": r"(?:swimming)?pool|schwimm(?:bad|becken)",
    "hot tub": r"whirlpool|jacuzzi",
    "sauna": r"\w*sauna|dampfbad",
    "aquarium": r"\w*aquari|terrari",
    "pet": r"haustier|hunde?\b|katzen?\b",
    "dehumidifier": r"\w*entfeuchter",
    "mechanical ventilation": r"\w*lue?ftung|luftreiniger",
    "workshop kiln": r"werkstatt|brennofen|schweissgerae?t|\w*werkzeug",
    "garden": r"garten|gewae?chshaus|\w*mae?her\b",
    "pond": r"(?:garten|fisch)?teich|springbrunnen",
    "well pump": r"brunnen|(?:wasser|tauch|garten)pumpe|hauswasserwerk",
    "solar panel": r"solar(?:anlage|modul|panel|zelle)|(?:ph|f)otovoltaik|pv\b|balkonkraftwerk",
    "battery": r"batterie|stromspeicher",
}

TRANSLATION_CHECKS = TranslationChecks(
    counts="zwei(?:mal)?|beide[ns]? drei(?:mal)? vier funf sechs sieben acht neun zehn elf zwolf",
    negation=r"nicht|nichts|nein|kein\w*|nie|niemals|niemand|weder|ohne",
)

LEXICON = Lexicon(NUMBERS, SPELLING, CONCERNS, GLOSSARY, translation_checks=TRANSLATION_CHECKS)
