from modeling.models.analysis import FROM_1971_TO_2099, MAX_SEED, SEEDS, Analysis, Snapshot
from modeling.models.fit import Fit, Publication
from modeling.models.forecasts import Backtest, NetworkRun
from modeling.models.groups import Grouping, Membership
from modeling.models.networks import ComparedQuestion, ModelComparison, ServingNetwork
from modeling.models.patterns import Guess, Pattern, PatternRun, ShownGuess, StoredForests
from modeling.models.representativeness import SampleCheck
from modeling.models.savings import ListedMeter, SavingsList
from modeling.models.surveys import SurveyColumn, SurveyUpload

__all__ = [
    "FROM_1971_TO_2099",
    "MAX_SEED",
    "SEEDS",
    "Analysis",
    "Backtest",
    "ComparedQuestion",
    "Fit",
    "Grouping",
    "Guess",
    "ListedMeter",
    "Membership",
    "ModelComparison",
    "NetworkRun",
    "Pattern",
    "PatternRun",
    "Publication",
    "SampleCheck",
    "SavingsList",
    "ServingNetwork",
    "ShownGuess",
    "Snapshot",
    "StoredForests",
    "SurveyColumn",
    "SurveyUpload",
]
