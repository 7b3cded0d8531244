"""R² against answers a home, as SVG. Matplotlib would slow every import of shap, if installed."""

import numpy as np
import pandas as pd

LINES = {"evidence": ("By evidence", "#0b6b5d"), "even": ("Even", "#8f4a06")}


def x(answers: float) -> float:
    return np.interp(np.log(answers), np.log([4, 200]), [60, 610]).round(1)


def y(r2: float) -> float:
    return np.interp(r2, [-0.03, 0.5], [340, 45]).round(1)


def points(answers: pd.Series, r2: pd.Series) -> list[str]:
    return [f"{x(each)},{y(score)}" for each, score in zip(answers, r2, strict=True)]


def plot(runs: pd.DataFrame) -> str:
    parts = [
        '<rect width="700" height="390" fill="#fff"/>',
        '<text x="20" y="24" font-size="15">Held-out R²: mean and range of ten seeds</text>',
        '<text x="335" y="380" text-anchor="middle">Answers a home, on average</text>',
        *(
            f'<text x="{x(n)}" y="358" text-anchor="middle">{n}</text>'
            for n in 5 * 2 ** np.arange(6)
        ),
    ]
    for r2 in np.arange(6) / 10:
        parts.append(f'<path d="M60,{y(r2)}H610" stroke="#dfe2dc"/>')
        parts.append(f'<text x="52" y="{y(r2) + 4}" text-anchor="end">{r2:.1f}</text>')
    for routing, (label, colour) in LINES.items():
        budgets = runs[runs.routing == routing].groupby("most asked")
        answers, mean = budgets.answers.mean(), budgets.r2.mean()
        band = points(answers, budgets.r2.min()) + points(answers, budgets.r2.max())[::-1]
        line = " ".join(points(answers, mean))
        parts += [
            f'<g fill="{colour}"><polygon points="{" ".join(band)}" opacity="0.12"/>',
            f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>',
            *(
                f'<circle cx="{x(n)}" cy="{y(r2)}" r="4"/>'
                for n, r2 in zip(answers, mean, strict=True)
            ),
            f'<text x="{x(answers.max()) + 10}" y="{y(mean.iloc[-1]) + 4}">{label}</text></g>',
        ]
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 390" width="700"'
    return "\n".join([f'<svg {frame} font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])
