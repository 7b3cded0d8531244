"""English. It needs no glossary, since the tables of subjects and things are written in it."""

from questions.lexicons.lexicon import Lexicon, NumberWords, Spelling, TranslationChecks

NUMBERS = NumberWords(
    names="zero|none|never one|once two|twice three four five six seven eight nine ten eleven "
    "twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
    fillers="degree deg time x ish or so a an per each old",
    multipliers="hundred thousand million dozen half",
    joiners="to and or",
    plural="(?<=.)s$",
    aliases={"sq": "square", "ft": "feet", "foot": "feet", "hr": "hour", "yr": "year", "h": "hour"}
    | {"percent": "%", "people": "person", "sqm": "m2"},
)

SPELLING = Spelling(
    articles="a an the teh",
    negations="no not nor never none dont cant isnt arent wont",
)

STREET = (
    r"(?:street|st|road|rd|avenue|ave|lane|ln|drive|close|court|crescent|terrace|boulevard|way)"
)
CONCERNS = {
    "contact": r"(?i:\bat\s\w+\sdot\s\w)",
    "place": rf"""
        (?i: \b\d+[a-z]?,?\s(?:[a-z']+\s){{1,2}}{STREET}\b )
        | \b[A-Z][a-z']+\s(?=[A-Z])(?i:{STREET})\b
        | \b[A-Z]{{1,2}}\d[A-Z\d]?\s\d[A-Z]{{2}}\b
        | (?i: \b(?:(?:at|in)\s(?:number|no\.?)|flat|apartment|apt\.?)\s\#?\d+[a-z]?\b )
        | (?i: \bthe\s\w+\s(?:house|flat)\s(?:by|on|at|near|opposite|next\sto)\b )
    """,
    "name": r"""
        (?i:\b(?:mr|mrs|ms|miss|dr|prof)\b\.?\s\w)
        | (?<=[a-z,]\s)(?!Energy\sStar|Green\sButton)[A-Z][a-z]+\s[A-Z][a-z]+
        | (?i:\b(?:neighbou?r|friend|landlord|son|daughter|wife|husband),?\s)[A-Z][a-z]
        | (?i:\bthe\s)[A-Z][a-z]+(?:s\b(?!\s(?:lights|tree|holidays))|\sfamily\b)
    """,
    "identity": r"""(?i:
        \b(?:your|their)\s(?:\w+(?:'s)?\s){0,2}(?:names?|surname|address|e-?mail|birthday|employer)\b
        | \b(?:phone|mobile|account|meter|house|passport|social\ssecurity)\snumber\b
        | \b(?:post|zip)\s?code\b | \bdate\sof\sbirth\b | \b(?:licen[cs]e|number)\splate\b
        | \b(?:which|what)\sstreet\b | \bwhere\sdo\syou\s(?:live|work)\b
    )""",
    "sensitive": r"""(?i:\b(?:
        income|salary|earn|wages?|debts?|benefits|religio\w+|church|mosque|synagogue|pray|vot(?:e|ed|ing)
        |politic\w+|ethnic\w*|race|immigra\w+|sex\w*|gay|pregnan\w+|divorced?|disab\w+|illness|disease
        |medic\w+|health|criminal|prison|police|unemployed|savings|credit\sscore|married|lesbian|transgender
        |muslims?|christians?|jewish|jews?|hindus?|sikhs?|catholics?|buddhists?|atheists?|ramadan|sabbath
        |diabet\w+|cancer|asthma\w*|dementia|depress\w+|autis\w+|mental\w*|ill|sick|hiv|cpap|dialysis
        |oxygen|wheelchair|alcohol\w*|drugs?|cannabis|nationality|citizen\w*|refugees?|asylum
    )\b)""",
    "security": r"""(?i:
        \bwhen\s(?:are|is|do|will)\b.{0,40}\b(?:away|empty|holiday|vacation|out)\b
        | \b(?:burglar\w*|alarm|passwords?|spare\skeys?|valuables)\b
    )""",
    "restates": r"""(?i:
        \b(?:how\s(?:much|high|big|large)|what\s(?:is|was)|average|monthly|last)\b.{0,40}\bbills?\b
        | \bbills?\b.{0,20}\b(?:high|low|large|small|expensive)\b
        | \b(?:how\smuch|a\slot\sof|more|less)\s(?:electricity|energy|power)\b
        | \b(?:pay|spend)\s.{0,20}\b(?:for|on)\s(?:electricity|energy|power)\b
    )""",
}

TRANSLATION_CHECKS = TranslationChecks(
    counts="two|twice|both three four five six seven eight nine ten eleven twelve",
    negation=r"no|not|never|none|nobody|nothing|neither|without|cannot|\w+n't",
)

LEXICON = Lexicon(NUMBERS, SPELLING, CONCERNS, translation_checks=TRANSLATION_CHECKS)
