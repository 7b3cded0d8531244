"""What an analysis comes to, in plain words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from modeling.analyses.report import Report
from modeling.methods.expost.findings import Findings


def headline(findings: Findings) -> str:
    count = len(findings.supported)
    if not count:
        return _("No question goes with usage more than chance would")
    return ngettext(
        "%(count)s question goes with usage", "%(count)s questions go with usage", count
    ) % {"count": count}


def paragraphs(report: Report) -> list[tuple[str, str]]:
    """Each with its heading."""
    return [
        (_("What can be trusted"), _verdict(report)),
        (_("Where the published checks differ"), f"{_forests(report)} {_ranking(report)}"),
        (_("Did the crowd add anything?"), _crowd(report)),
    ]


def _verdict(report: Report) -> str:
    findings = report.analysis.findings
    figures = {
        "homes": f"{findings.households:,}",
        "tested": len(report.tested),
        "asked": len(report.ranked),
        "p": f"{findings.signal_p:.3f}",
    }
    if not report.tested:
        return _(
            "No question could be tested: that takes two groups of 15 homes with different "
            "answers. Gather more answers before concluding anything."
        )
    scope = _(
        "Of %(asked)s questions answered by %(homes)s homes, %(tested)s had enough answers to test."
    )
    if findings.signal:
        verdict = _(
            "Answers and usage are related (p = %(p)s): data with no relation gets this verdict at "
            "most 1 time in 20. On average, at most 1 in 20 of the supported questions is there by "
            "chance. A question that goes with usage need not cause it."
        )
    else:
        verdict = _(
            "None of them stands out from what shuffled usage gives (p = %(p)s). That does not "
            "show that they are useless: a weak effect needs more homes or more answers."
        )
    return f"{scope} {verdict}" % figures


def _forests(report: Report) -> str:
    findings = report.analysis.findings
    match findings.published.passes, findings.signal:
        case True, True:
            return _("The paper's forests beat shuffled ones, which agrees with the verdict.")
        case False, False:
            return _(
                "The paper's forests do not beat shuffled ones, which agrees with the verdict."
            )
        case True, False:
            return _(
                "The two disagree: the paper's forests beat shuffled ones, so its test would call "
                "this a signal. Do not rely on that. Ten forests on the same data differ only by "
                "their seed, so the test often passes on pure noise."
            )
    return _(
        "The two disagree: the paper's forests do not beat shuffled ones, so its test would miss "
        "this signal. A few real questions can be lost in a forest among many idle ones."
    )


def _ranking(report: Report) -> str:
    kept = report.within_cutoff
    confirmed = sum(row.result.effect is not None for row in kept)
    counts = {
        "kept": len(kept),
        "confirmed": confirmed,
        "doubtful": len(kept) - confirmed,
        "missed": len(report.supported) - confirmed,
    }
    if not kept:
        return _("The forests' rankings agree too little to give a cutoff.")
    if counts["doubtful"]:
        sentence = _(
            "The paper's cutoff would accept the top %(kept)s questions, but the evidence supports "
            "%(confirmed)s of them. The other %(doubtful)s may be noise, since forests on the same "
            "data agree about noise too."
        )
    else:
        sentence = _("The evidence supports all that the paper's cutoff accepts: the top %(kept)s.")
    if counts["missed"]:
        sentence += " " + ngettext(
            "The cutoff leaves out %(missed)s supported question.",
            "The cutoff leaves out %(missed)s supported questions.",
            counts["missed"],
        )
    return sentence % counts


def _crowd(report: Report) -> str:
    findings = report.analysis.findings
    skill, experts = findings.judged_skill, findings.published.experts
    if not experts.by_crowd:
        return _("There is no telling: only the experts' questions have answers.")
    opening = _("Yes.") if findings.crowd_added else _("Not that this data can show.")
    if experts.asked:
        detail = _(
            "In homes that it has not seen, the screened audit explains %(experts)s%% of the "
            "differences in usage from the experts' questions alone, and %(both)s%% with the "
            "crowd's as well. The gain is %(gain)s points (95%% interval: %(low)s to %(high)s)."
        )
    else:
        detail = _(
            "No question from the experts has answers, so the comparison is with the average home. "
            "In homes that it has not seen, the screened audit explains %(both)s%% of the "
            "differences in usage (95%% interval: %(low)s%% to %(high)s%%)."
        )
    gain = skill.crowd_gain
    shares = [skill.experts.estimate, skill.both.estimate, gain.low, gain.high]
    alone, both, low, high = (round(100 * share) for share in shares)
    percents = {"experts": alone, "both": both, "gain": both - alone, "low": low, "high": high}
    written = {name: str(percent).replace("-", "−") for name, percent in percents.items()}
    return f"{opening} {detail % written}"
