from django.urls import path

from modeling.analyses import views as analyses
from modeling.fits import views as fits
from modeling.forecasts import views as forecasts
from modeling.forecasts.network import views as forecast_network
from modeling.groups import views as groups
from modeling.networks import views as networks
from modeling.patterns import views as patterns
from modeling.surveys import views as surveys

urlpatterns = [
    path("models/", fits.fits, name="fits"),
    path("analyses/", analyses.analyses, name="analyses"),
    path("analyses/<int:analysis_id>/", analyses.analysis, name="analysis"),
    path("analyses/<int:analysis_id>/cancel/", analyses.cancel, name="cancel_analysis"),
    path("analyses/<int:analysis_id>/repeat/", analyses.repeat, name="repeat_analysis"),
    path("analyses/<int:analysis_id>/delete/", analyses.delete, name="delete_analysis"),
    path("analyses/<int:analysis_id>/files/<str:name>", analyses.download, name="analysis_file"),
    path("forecasts/", forecasts.forecasts, name="forecasts"),
    path("forecasts/network/", forecast_network.network, name="forecast_network"),
    path("forecasts/network/cancel/", forecast_network.cancel, name="cancel_forecast_network"),
    path("groups/", groups.newest, name="groups"),
    path("groups/<int:grouping_id>/", groups.earlier, name="earlier_groups"),
    path("patterns/", patterns.patterns, name="patterns"),
    path("patterns/<int:question_id>/", patterns.pattern, name="pattern"),
    path("patterns/networks/", networks.networks, name="networks"),
    path(
        "patterns/networks/<int:comparison_id>/cancel/", networks.cancel, name="cancel_comparison"
    ),
    path("patterns/<int:question_id>/model/", networks.choose_model, name="choose_model"),
    path("guesses/", patterns.guessable, name="guessable"),
    path("guesses/<int:question_id>/", patterns.decide_on_guesses, name="decide_on_guesses"),
    path("operate/surveys/", surveys.surveys, name="surveys"),
    path("operate/surveys/<int:upload_id>/", surveys.survey, name="survey"),
    path("operate/surveys/<int:upload_id>/discard/", surveys.discard, name="discard_survey"),
]
