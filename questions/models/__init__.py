from questions.models.answer import Answer, AnswerEvent, Conduct, Response, Showing, Source, State
from questions.models.likeness import Likeness, Meaning
from questions.models.moderation import Decision, Merge, Report
from questions.models.question import (
    MAX_OPTION_LENGTH,
    MAX_OPTIONS,
    Kind,
    Origin,
    Question,
    Rule,
    Status,
    Verdict,
)

__all__ = [
    "MAX_OPTIONS",
    "MAX_OPTION_LENGTH",
    "Answer",
    "AnswerEvent",
    "Conduct",
    "Decision",
    "Kind",
    "Likeness",
    "Meaning",
    "Merge",
    "Origin",
    "Question",
    "Report",
    "Response",
    "Rule",
    "Showing",
    "Source",
    "State",
    "Status",
    "Verdict",
]
