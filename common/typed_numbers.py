"""What holds for any number that a person types, on the site or in a survey tool."""

LARGEST = 1e12
# A pattern for what may stand before a number without changing it.
HEDGE = (
    r"(?:(?:about|around|roughly|maybe|approx(?:imately)?|circa|ca?|etwa|ungefähr|rund|env(?:iron)?"
    r"|vers|à peu près|un[oa]s|aprox(?:imadamente)?|alrededor de|ongeveer|ong|rond de|zo['’]n)"
    r"(?![^\W\d])|[~≈±]|\+/-)\.?\s*"
)
