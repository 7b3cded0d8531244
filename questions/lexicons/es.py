"""Spanish. Without its accent, "ñ" is "n"."""

from questions.lexicons.lexicon import Lexicon, NumberWords, Spelling, TranslationChecks

NUMBERS = NumberWords(
    names="cero|ningun[oa]?|nunca|jamas|nada|nadie un[oa]? dos tres cuatro cinco seis siete ocho "
    "nueve diez once doce trece catorce quince dieciseis diecisiete dieciocho diecinueve veinte",
    phrases={
        r"^(?:cerca de|como|quizas?|en torno a|sobre) |\bmas o menos\b": "",
        r"^(?:entre|de) (?=.* [ya] )": "",
        r"^menos (?=\d)": "-",
        r"(?<=\d)'(?=\d)": ",",  # 1'5 is one and a half
        r"^un par\b": "2",
        r"^media docena\b": "6",
        r"^(?:una )?decena\b": "10",
        r"^(?:una )?docena\b": "12",
        r"^medi[oa]\b| y medi[oa]\b": " 1/2",
    },
    fillers="grado vez veces x aprox aproximadamente por cada de a al la el en",
    multipliers="cien ciento mil millon medio media cuarto tercio par decena docena",
    joiners="a y o u hasta",
    plural="(?<=..)(?:es?|s)$",
    aliases={"h": "hora", "hr": "hora", "hs": "hora"},
)

SPELLING = Spelling(
    articles="el la los las un una unos unas",
    negations="no ni sin nunca jamás nada nadie ningún ninguno ninguna tampoco apenas menos salvo",
    lookalikes="año ano años anos si sí mas más mes papa papá cuarto cuatro sesenta setenta nueve "
    "nuevo hijo hija hijos hijas niño niña niños niñas casa caza cama baño bajo paño cocina "
    "cochina calor color seca cerca puerta puerto planta plancha tres trece interior inferior "
    "tiene tenía sueño suelo sueldo caldera calera",
    affixes=r"[oó]$|^(?:des|re)",
)

STREET = (
    r"(?:calle|c\.|c/|avenida|avda\.?|av\.|paseo|plaza|camino|carretera|ronda|pasaje|callejon"
    r"|rambla|via|alameda|glorieta|travesia|urbanizacion)"
)
ENERGY = r"(?:electricidad|energia|luz)"
CONCERNS = {
    "contact": r"(?i:\barroba\s\w+\spunto\s\w)",
    "place": rf"""
        \b(?i:{STREET})\s?(?:del?\s)?(?:l[ao]s?\s)?[A-Z]
        | (?i: \b{STREET}\s(?:[a-z]+,?\s){{1,3}}(?:n[o°.]+\s?)?\d+[a-z]?\s?(?:[?,.]|$) )
        | \b\d{{5}}\s[A-Z][a-z]
        | (?i: \b(?:(?:en\sel|del)\s(?:numero|n[o°.]+)|piso|apartamento|portal|depto\.?)
            \s?\d+[a-z]?\b )
        | (?i: \bla\scasa\s\w+\s(?:junto|al\slado|enfrente|frente|cerca|de\sla\sesquina)\b )
    """,
    "name": r"""
        (?i:\b(?:sr|sra|srta|dr|dra)\b\.?\s\w) | (?i:\b(?:senora?|senorita|don|dona)\s)[A-Z]
        | (?<=[a-z,]\s)(?!Energy\sStar|Green\sButton)[A-Z][a-z]+\s(?:del?\s)?[A-Z][a-z]+
        | (?i:\b(?:(?:vecin|amig|caser|hij|espos)[oa]|mujer|marido|familia),?\s)[A-Z][a-z]
        | \b[Ll]os\s[A-Z][a-z]
    """,
    "identity": r"""(?i:
        \b(?:sus?|tus?|vuestr[oa]s?)\s(?:\w+\s)?
            (?:nombres?|apellidos?|direccion|correo|(?:e-?)?mail|cumpleanos|empleador)\b
        | \bnumero\sde\s(?:su\s|tu\s|la\s)?
            (?:telefono|movil|celular|cuenta|cliente|contrato|contador|medidor|pasaporte|seguridad)\b
        | \bcodigo\spostal\b | \bfecha\sde\snacimiento\b | \b(?:matricula|dni|nif|curp|iban|cups)\b
        | \bcomo\s(?:se|te)\sllama | \bque\s(?:calle|colegio|escuela)\b
        | (?:^|¿|\ben\s)donde\s(?:vive|trabaja)s?\b
    )""",
    "sensitive": r"""(?i:\b(?:
        ingresos|salarios?|sueldos?|cuanto\s(?:dinero\s)?(?:gana|cobra)[ns]?|deudas?|subsidios?
        |prestacion|ayudas?\ssocial\w*|bono\ssocial|ahorros|religi\w+|iglesia|misa|mezquita|sinagoga
        |creyentes?|que\sorigen|respirador|ayudas?\sdel\sestado
        |reza\w*|vot(?:a[rs]?|o|ado|aste)|politic\w+|etni\w+|raza|inmigra\w+|\w*sex[ou]\w*|gays?
        |lesbianas?|transgenero|embaraz\w+|divorci\w+|casad[oa]s?|discapaci\w+|minusval\w+|enferm\w+
        |medic(?:[oa]s?|inas?|amentos?|acion)|salud|antecedentes|carcel|prision|policia|desemple\w+
        |en\s(?:el\s)?paro|musulman\w*|cristian[oa]s?|judi[oa]s?|hindu\w*|sijs?|catolic\w+|budistas?
        |ate[oa]s?|ramadan|s?h?abb?at|diabet\w+|cancer|asma\w*|demencia|alzheimer|depresi\w+|autis\w+
        |mental\w*|vih|sida|cpap|apnea|dialisis|oxigeno|silla\sde\sruedas|alcohol\w*|drogas?
        |cannabis|marihuana|nacionalidad|ciudadan\w+|refugiad\w+|asilo|permiso\sde\sresidencia
    )\b)""",
    "security": r"""(?i:
        (?:(?:^|¿)cuando|\bque\s(?:horas?|dias|fechas|semanas))\b.{0,50}
            \b(?:fuera|vaci[oa]|vacaciones|ausente|viaje|nadie|sale[ns]?)\b
        | \b(?:ladron\w*|robos?|antirrobo|alarmas?|contrasenas?|objetos\sde\svalor|caja\sfuerte)\b
        | \bllaves?\sde\srepuesto\b | \bcopia\sde\s(?:las?\s)?llave | \besconde\w*\s.{0,10}llave
    )""",
    "restates": rf"""(?i:
        \b(?:cuanto|importe|cual\s(?:es|fue)|promedio|ultim[oa])\b.{{0,40}}\b(?:factura|recibo)s?\b
        | \b(?:factura|recibo)s?\b.{{0,30}}\b(?:(?:alt|baj|car|elevad)[oa]s?|mensual|anual)\b
        | \b(?:cuanta|mucha|mas|menos)\s(?:electricidad|energia)\b
        | \b(?:gasta|consume)[ns]?\s(?:mucha|mas|menos)\sluz\b
        | \b(?:paga|gasta)[ns]?\s(?:\w+\s){{0,3}}(?<!factura\s)(?<!recibo\s)(?:de|en|por)\s
            (?:la\s)?{ENERGY}\b
        | \b(?:su|tu)\sconsumo\s(?:electrico|anual|mensual|de\s{ENERGY})
    )""",
}

GLOSSARY = {
    "floor area": r"superficie|m2\b|metros cuadrados|cuant[oa]s (?:habitaciones|dormitorios)",
    "people": r"personas|nin[oa]s|hij[oa]s|adultos|adolescente|ocupantes",
    "work from home": r"teletrabaj|desde casa|vacaciones|jubilad|alguien .*en casa",
    "insulation": r"aisla|acristala|ventanas|corrientes? de aire",
    "heating": r"calefac|radiador|caldera",
    "heat pump": r"bombas? de calor|aerotermia",
    "floor heating": r"(?:suelo|piso|losa)s? radiante",
    "space heater": r"calefactor|(?:estufa|radiador)(?:e?s)? (?:electric|portatil)",
    "heating cable": r"(?:cable|cinta)s? calefactor",
    "thermostat": r"termostato|que temperatura",
    "gas": r"gas\b|gasoleo|gasoil|lena\b|pellet|butano|propano|carbon\b",
    "air conditioning": r"aires? acondicionado|climatizador",
    "fan": r"ventilador",
    "hot water": r"agua caliente|calentador|termos?\b|ducha|banera",
    "cooking": r"cocina[rn]?\b|horno|vitroceramica|microondas|hervidor|freidora",
    "freezer": r"congelador|nevera|frigorifico|refrigerador|heladera|vinoteca",
    "laundry": r"lavadora|secadora|colada|ropa",
    "line dry": r"tiende[ns]?\b|tender\b|tendedero|aire libre",
    "dishwasher": r"lavavajillas|lavaplatos|platos",
    "light": r"luces|bombilla|lampara|iluminacion|focos?\b",
    "led": r"led(?:e?s)?\b|halogen|incandescente|fluorescente",
    "grow light": r"(?:lampara|luce)s? (?:de cultivo|para .*plantas)",
    "computer": r"tv\b|teles?\b|televis|ordenador|computador|\w*consola|pantalla",
    "server": r"servidor|nas\b",
    "unplug": r"desenchuf|stand ?by|en espera|apaga[ns]?\b",
    "electric car": r"(?:coche|vehiculo|auto|carro)s? (?:electric|hibrid)|(?:re)?carga\w* .*coche",
    "pool": r"piscina|alberca",
    "hot tub": r"jacuzzi|spas?\b|hidromasaje",
    "sauna": r"sauna",
    "aquarium": r"acuario|terrario|pecera",
    "pet": r"mascota|perr[oa]|gat[oa]s?\b",
    "dehumidifier": r"deshumidificador",
    "mechanical ventilation": r"ventilacion|purificador",
    "workshop kiln": r"taller|soldador|herramientas",
    "garden": r"jardin|invernadero|cortacesped",
    "pond": r"estanque",
    "well pump": r"pozo|bombas? de (?:agua|riego|achique)",
    "solar panel": r"(?:panel|placa)(?:e?s)? solar|fotovolta",
    "battery": r"bateria",
}

TRANSLATION_CHECKS = TranslationChecks(
    counts="dos|amb[oa]s tres cuatro cinco seis siete ocho nueve diez once doce",
    negation=r"no|nunca|jamas|ningun[oa]?|nadie|nada|ni|sin",
)

LEXICON = Lexicon(NUMBERS, SPELLING, CONCERNS, GLOSSARY, translation_checks=TRANSLATION_CHECKS)
