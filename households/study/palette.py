"""The shades of the study's accent colour. Whichever it picks, text keeps WCAG's contrast."""

from colorsys import hls_to_rgb, rgb_to_hls
from typing import NamedTuple

DEFAULT_ACCENT = "#0b6b5d"
FOR_TEXT, FOR_GRAPHICS = 4.5, 3
STEPS = 100
ACCENT_TOKENS = (
    "--accent: {0.accent}; --accent-soft: {0.soft}; --on-accent: {0.on_accent}; "
    "--history: {0.history};"
)
# Orange stands for "more" beside the accent, so beside a warm accent blue takes its place.
WARM_HUES, BLUE = range(-20, 65), "#2b5cc4"
OPPOSITE_TOKENS = "--more: {0.accent}; --more-soft: {0.soft}; --more-bar: {0.history};"


class Theme(NamedTuple):
    """The colours in `base.css` on which the accent stands. A card's comes first."""

    backgrounds: list[str]
    tint: float  # the accent's share in its soft shade
    furthest: float  # the lightness that differs most from the backgrounds


LIGHT = Theme(["#ffffff", "#f6f6f2", "#fbefdd", "#fbe9e7"], tint=0.1, furthest=0)
DARK = Theme(["#19221f", "#101715", "#382a15", "#3d1e1b"], tint=0.12, furthest=1)


class Palette(NamedTuple):
    accent: str  # text, buttons and this home's bar
    soft: str  # behind text
    on_accent: str
    history: str  # other bars


def palette_of(colour: str, theme: Theme) -> Palette:
    """Return a colour's shades. It stays as it is, if it can be read."""
    surface, soft = theme.backgrounds[0], _soft(colour, theme)
    accent = _standing_out(colour, [*theme.backgrounds, soft, _soft(BLUE, theme)], FOR_TEXT, theme)
    history = _standing_out(_mixed(accent, surface, 0.7), [surface], FOR_GRAPHICS, theme)
    return Palette(accent, soft, surface, history)


def stylesheet(colour: str) -> str:
    """Return the CSS that puts a colour in the place of `base.css`'s accent."""
    light, dark = (_tokens(colour, theme) for theme in (LIGHT, DARK))
    return (
        f":root {{ {light} }}\n"
        f"@media screen and (prefers-color-scheme: dark) {{ :root:not(.paper) {{ {dark} }} }}\n"
    )


def contrast(first: str, second: str) -> float:
    """Return WCAG 2's contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, [first, second]))
    return (lighter + 0.05) / (darker + 0.05)


def _tokens(colour: str, theme: Theme) -> str:
    tokens = ACCENT_TOKENS.format(palette_of(colour, theme))
    if not _is_warm(colour):
        return tokens
    return f"{tokens} {OPPOSITE_TOKENS.format(palette_of(BLUE, theme))} --group-2: var(--raises);"


def _is_warm(colour: str) -> bool:
    hue, _lightness, saturation = rgb_to_hls(*_channels(colour))
    return saturation > 0.15 and round(360 * hue + 180) % 360 - 180 in WARM_HUES


def _soft(colour: str, theme: Theme) -> str:
    surface = theme.backgrounds[0]
    return _mixed(_standing_out(colour, [surface], FOR_TEXT, theme), surface, theme.tint)


def _standing_out(colour: str, backgrounds: list[str], ratio: float, theme: Theme) -> str:
    """Return the nearest shade of the same hue that has this contrast with each background."""
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))
    lightnesses = (lightness + (theme.furthest - lightness) * n / STEPS for n in range(STEPS + 1))
    shades = (_hex(*hls_to_rgb(hue, each, saturation)) for each in lightnesses)
    return next(each for each in shades if min(contrast(each, b) for b in backgrounds) >= ratio)


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return _hex(*(share * own + (1 - share) * theirs for own, theirs in pairs))


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
        for each in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _hex(*channels: float) -> str:
    return "#" + bytes(round(255 * each) for each in channels).hex()
