"""Every endpoint of the API's first version."""

from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from audits.alerts.api import MyAlert, MyDismissal
from audits.audit.api import MyAudit
from audits.costs.api import MyCost, MyTariffComparison
from audits.day.api import MyDay, MyReaction
from audits.experiments.api import Experiments
from audits.findings.api import SupportedFindings
from audits.reports.api import MyReport
from audits.savings.api import MyChange, MySavings, MyTipDay
from audits.summary.api import MySummary
from audits.tips.api import MyMark, MyTips
from audits.usage.api import MyHistory, MyUsage
from energyminder.exports.api import Exports
from energyminder.progress.api import StudyProgress
from energyminder.weather.api import Weather
from households.api import Me
from meters.uploads.api import Feed
from modeling.analyses.api import Analyses
from modeling.forecasts.api import Forecasts
from modeling.groups.api import Groupings
from modeling.networks.api import Networks
from modeling.patterns.api import Patterns
from modeling.savings.api import SavingsLists
from questions.answering.api import Answers
from questions.asking.api import Questions
from questions.moderation.api import Decisions, ModeratedQuestions
from tariffs.choosing.api import MyPriceList, MyPrices, MyTariffs
from tariffs.offering.api import StudyPrices, StudyTariffs
from trials.results.api import Trials

router = SimpleRouter(use_regex_path=False)
router.register("questions", Questions, "question")
router.register("answers", Answers, "answer")
router.register("moderation/questions", ModeratedQuestions, "moderated")
router.register("analyses", Analyses, "analysis")
router.register("groupings", Groupings, "grouping")
router.register("savings", SavingsLists, "savings")
router.register("trials", Trials, "trial")
router.register("experiments", Experiments, "experiment")
router.register("feed", Feed, "feed")
router.register("exports", Exports, "export")

# The split view keeps its script out of the page, as the content security policy requires.
docs = SpectacularSwaggerSplitView.as_view(
    url_name="schema", template_name="energyminder/api/docs.html"
)

app_name = "v1"
urlpatterns = [
    path("", docs, name="docs"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("me/", Me.as_view(), name="me"),
    path("usage/", MyUsage.as_view(), name="usage"),
    path("usage/history/", MyHistory.as_view(), name="history"),
    path("usage/summary/", MySummary.as_view(), name="summary"),
    path("usage/report/", MyReport.as_view(), name="home_report"),
    path("usage/alert/", MyAlert.as_view(), name="alert"),
    path("usage/alerts/<int:alert_id>/dismiss/", MyDismissal.as_view(), name="dismiss_alert"),
    path("usage/savings/", MySavings.as_view(), name="my_savings"),
    path("usage/savings/<int:change_id>/", MyChange.as_view(), name="change"),
    path("usage/savings/tips/<int:tip_id>/", MyTipDay.as_view(), name="date_tip"),
    path("usage/cost/", MyCost.as_view(), name="cost"),
    path("tariffs/", MyTariffs.as_view(), name="my_tariffs"),
    path("tariffs/comparison/", MyTariffComparison.as_view(), name="tariff_comparison"),
    path("tariffs/own/", MyPrices.as_view(), name="add_own_prices"),
    path("tariffs/own/<int:prices_id>/", MyPriceList.as_view(), name="own_prices"),
    path("study/tariffs/", StudyTariffs.as_view(), name="tariffs"),
    path("study/tariffs/<int:tariff_id>/prices/", StudyPrices.as_view(), name="add_prices"),
    path("audit/", MyAudit.as_view(), name="audit"),
    path("day/", MyDay.as_view(), name="day"),
    path("day/guesses/<int:question_id>/", MyReaction.as_view(), name="react"),
    path("tips/", MyTips.as_view(), name="tips"),
    path("tips/<int:tip_id>/", MyMark.as_view(), name="mark_tip"),
    path("progress/", StudyProgress.as_view(), name="progress"),
    path("forecasts/", Forecasts.as_view(), name="forecasts"),
    path("patterns/", Patterns.as_view(), name="patterns"),
    path("patterns/networks/", Networks.as_view(), name="networks"),
    path("findings/", SupportedFindings.as_view(), name="findings"),
    path("moderation/log/", Decisions.as_view(), name="decisions"),
    path("weather/", Weather.as_view(), name="weather"),
    *router.urls,
]
