"""What an analysis comes to, in plain words."""

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from modeling.analyses import labels
from modeling.analyses.report import Report


def headline(report: Report) -> str:
    """Say in one line how many questions go with usage."""
    if not report.tested:
        return _("No question can be tested yet")
    if not (count := len(report.supported)):
        return _("No question goes with usage more than chance would")
    return ngettext(
        "%(count)s question goes with usage", "%(count)s questions go with usage", count
    ) % {"count": count}


def paragraphs(report: Report) -> list[tuple[str, str]]:
    """Return the summary's paragraphs, each with its heading."""
    parts = {
        _("What can be trusted"): [_verdict(report), _skill_without_signal(report)],
        _("How the published checks compare"): [_forests(report), *_ranking(report)],
        _("Did the crowd add anything?"): _crowd(report),
    }
    return [(heading, " ".join(filter(None, sentences))) for heading, sentences in parts.items()]


def _verdict(report: Report) -> str:
    findings = report.analysis.findings
    if not report.tested:
        return _(
            "A test takes two groups of 15 homes that answered a question differently, and no "
            "question has them. Gather more answers before concluding anything."
        )
    scope = _(
        "%(tested)s of %(asked)s questions could be tested, which takes two groups of 15 homes "
        "that answered differently."
    )
    if findings.signal:
        verdict = _(
            "Answers and usage are related (p = %(p)s): data with no relation gets this verdict at "
            "most 1 time in 20. On average, at most 1 in 20 of the supported questions is there by "
            "chance. A question that goes with usage need not cause it."
        )
    else:
        verdict = _(
            "Taken by itself, none stands out from what chance gives (p = %(p)s). That "
            "does not show them to be useless: a weak effect needs more homes or more answers."
        )
    counts = {"tested": len(report.tested), "asked": len(report.ranked)}
    return f"{scope} {verdict}" % (counts | {"p": number_format(f"{findings.signal_p:.3f}")})


def _skill_without_signal(report: Report) -> str:
    if (skill := report.analysis.findings.unexplained_skill) is None:
        return ""
    low, high = (number_format(f"{end:.2f}") for end in (skill.both.low, skill.both.high))
    return _(
        "Yet one learner does predict homes that it has not seen (%(learner)s, R² %(low)s to "
        "%(high)s). Answers may matter together, or in too few homes to test one by one."
    ) % {"learner": labels.learner(skill.learner), "low": low, "high": high}


def _forests(report: Report) -> str:
    findings = report.analysis.findings
    if findings.published.passes and findings.signal:
        return _("The paper's forests beat shuffled ones, which agrees with the verdict.")
    if findings.published.passes and findings.unexplained_skill:
        return _(
            "The two disagree: the paper's forests beat shuffled ones. That test can pass on "
            "pure noise, but here the cross-validation points the same way."
        )
    if findings.published.passes:
        return _(
            "The two disagree: the paper's forests beat shuffled ones, so its test would call "
            "this a signal. Do not rely on that. Ten forests on the same data differ only by "
            "their seed, so the test can pass on pure noise."
        )
    if findings.signal:
        return _(
            "The two disagree: the paper's forests do not beat shuffled ones, so its test would "
            "miss this signal. A forest's error is a blunter test than a question's own."
        )
    return _("The paper's forests do not beat shuffled ones, so its test finds nothing either.")


def _ranking(report: Report) -> list[str]:
    if not (kept := len(report.within_cutoff)):
        return [_("The forests' rankings agree too little to give a cutoff.")]
    confirmed = sum(row.result.effect is not None for row in report.within_cutoff)
    counts = {"kept": kept, "ranked": len(report.ranked), "confirmed": confirmed}
    sentences = [
        _(
            "The paper's cutoff would accept the top %(kept)s of the %(ranked)s ranked, and the "
            "evidence supports %(confirmed)s of them."
        )
        % counts
    ]
    if confirmed < kept:
        sentences.append(_("Forests agree about noise too, so any without support are unproven."))
    if missed := len(report.supported) - confirmed:
        sentences.append(
            ngettext(
                "The cutoff leaves out %(missed)s supported question.",
                "The cutoff leaves out %(missed)s supported questions.",
                missed,
            )
            % {"missed": missed}
        )
    if (null := report.analysis.findings.published.null_cutoff or 0) >= kept / 2:
        sentences.append(
            _("It says little here, since even shuffled answers give a cutoff of %(k)d.")
            % {"k": min(null, len(report.ranked))}
        )
    return sentences


def _crowd(report: Report) -> list[str]:
    findings = report.analysis.findings
    skill, experts = findings.judged_skill, findings.published.experts
    if not experts.by_crowd:
        return [_("There is no telling: only the experts' questions have answers.")]
    shares = {
        "experts": max(skill.experts.estimate, 0),
        "both": skill.both.estimate,
        "low": skill.crowd_gain.low,
        "high": skill.crowd_gain.high,
    }
    percents = {name: str(round(100 * share)).replace("-", "−") for name, share in shares.items()}
    if skill.both.estimate < 0.005:
        detail = _(
            "In homes that it has not seen, the screened audit is no better than the average."
        )
    elif experts.asked:
        detail = _(
            "In homes that it has not seen, the screened audit explains %(experts)s%% of the "
            "differences in usage from the experts' questions alone, and %(both)s%% with the "
            "crowd's as well (95%% interval of the gain: %(low)s to %(high)s points)."
        )
    else:
        detail = _(
            "In homes that it has not seen, the screened audit explains %(both)s%% of the "
            "differences in usage (95%% interval: %(low)s%% to %(high)s%%)."
        )
    without_experts = _(
        "No question that is marked as an expert's has answers, so the comparison is with "
        "knowing nothing."
    )
    return [_crowd_verdict(report), detail % percents, "" if experts.asked else without_experts]


def _crowd_verdict(report: Report) -> str:
    findings = report.analysis.findings
    if findings.crowd_added:
        return _("Yes.")
    if any(skill.crowd_gain.low > 0 for skill in findings.skills):
        return _("Perhaps: the test that we rely on does not show it, but some learner gains.")
    return _("Not that this data can show.")
