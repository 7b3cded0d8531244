from audits.models.alerts import Alert
from audits.models.comparison import Comparison, GroupFigures, GroupingQuestion, PeerFigures, Span
from audits.models.experiments import ChoiceTask, Experiment, MemoryTask, Respondent
from audits.models.milestones import Milestones
from audits.models.news import Heard
from audits.models.reports import EmailedReport
from audits.models.savings import DatedChange, SavingsRun, SavingsSummary
from audits.models.summary import SummaryRun, UsageSummary
from audits.models.tips import Needs, Shape, Subject, Tip, TipMark

__all__ = [
    "Alert",
    "ChoiceTask",
    "Comparison",
    "DatedChange",
    "EmailedReport",
    "Experiment",
    "GroupFigures",
    "GroupingQuestion",
    "Heard",
    "MemoryTask",
    "Milestones",
    "Needs",
    "PeerFigures",
    "Respondent",
    "SavingsRun",
    "SavingsSummary",
    "Shape",
    "Span",
    "Subject",
    "SummaryRun",
    "Tip",
    "TipMark",
    "UsageSummary",
]
