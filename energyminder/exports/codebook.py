"""The columns of an export's files, in order, and what each means."""

from collections.abc import Iterator, Mapping, Sequence

from audits.models import Subject
from energyminder.exports.languages import Translations
from questions.models import Kind, Question

PSEUDONYM = "A household's pseudonym, the same in every file and in later exports"
WEEKS_DELIVERED = "How many weekly texts were shown to it, or taken by the mail server"
WEEKS_DONE = "How many challenges it says that it did"
EXPERIMENT = "The experiment, as in results/experiments.json"
RESPONDENT = "The pseudonym of a household that did every task"
VIEWS = "bars|line|polar|shap|text"
VERDICTS = "right|wrong|dont_know"
LANGUAGE = "a code such as en or fr"
HOURLY = "hourly_usage.csv"
COLUMNS = {
    "households.csv": {
        "household": (PSEUDONYM, ""),
        "admitted": ("Whether it enters the study's comparisons, models and results", "yes|no"),
        "joined": ("Whether it has a login. If not, the next four are empty", "yes|no"),
        "linked": ("Whether it has linked a meter, or added its own readings", "yes|no"),
        "answered_ten": ("Whether it has ten answers that were not imported", "yes|no"),
        "saw_audit": ("Whether it has seen an audit. Empty if unknown", "yes|no"),
        "came_back": ("Whether it visited on a day after it joined. Empty if unknown", "yes|no"),
        "language": (
            "The language that it now reads. Empty without a login, or where that would single "
            "out fewer than 15 homes",
            LANGUAGE,
        ),
    },
    "mailings.csv": {
        "day": ("A day on which a mailing was printed or downloaded", "date"),
        "kind": ("Invitation letters or home reports", "letters|reports"),
    },
    "usage.csv": {
        "meter": (PSEUDONYM, ""),
        "start": ("The first day, in the study's time zone", "date"),
        "end": ("The day after the last. A row of several days is a bill", "date"),
        "kwh": ("Energy taken from the grid, or sent to it if negative", "kWh"),
        "seconds_measured": (
            "For a day with gaps, how much of it kwh covers. Empty for a whole day",
            "seconds",
        ),
    },
    HOURLY: {
        "meter": ("The pseudonym of a household whose consent covers hourly readings", ""),
        "start": ("When the hour starts, with the offset of the study's time zone", "time"),
        "end": ("When it ends. An hour with a gap has no row", "time"),
        "kwh": ("Energy taken from the grid, or in a second row sent to it, if negative", "kWh"),
    },
    "questions.csv": {
        "key": ("The name of the question's column in answers.csv", ""),
        "text": ("The question as it is now worded", ""),
        "kind": ("The kind of answer", "number|yes_no|agree|choice"),
        "category": ("Its topic", ""),
        "unit": ("The unit of a number", ""),
        "options": ("The options of a choice, separated by |", ""),
        "min": ("The lowest number allowed, or given before the limit was set", ""),
        "max": ("The highest number allowed, or given before the limit was set", ""),
        "origin": ("Who posed it", "expert|crowd"),
        "why": ("Why it may matter, as the audit tells households", ""),
        "restates_usage": ("It only asks for usage in other words, so no model uses it", "yes|no"),
        "status": (
            "A retired or merged question keeps its answers, but no model uses it",
            "approved|retired|merged",
        ),
        "asked_on": ("When it was posed", "date"),
        "opened_on": ("When it was approved or added here", "date"),
        "retired_on": ("When it was retired", "date"),
        "merged_into": ("The question that has copies of this one's answers", ""),
        "link": (
            "It is about something that uses electricity, or only marks a kind of home. "
            "Empty where the wording decides",
            "uses|marks",
        ),
        "starter": ("It is a starter question, so the audit has a prior for it", "yes|no"),
        "language": (
            "The language of its original wording, which is in text, unit, options and why. "
            "Every file names an option by that wording, whichever one a household read",
            LANGUAGE,
        ),
    },
    "answer_history.csv": {
        "household": (PSEUDONYM, ""),
        "key": ("The question", ""),
        "state": (
            "What stood after this event. Taking an answer back counts as a skip",
            "answered|skipped|not_applicable|unanswered",
        ),
        "answer": ("As in answers.csv", ""),
        "source": ("Given in the portal, or loaded from another survey", "portal|import"),
        "is_undo": ("It restores what stood before the previous event", "yes|no"),
        "given_at": ("When, in UTC. A household's rows are in the order of its events", "time"),
        "copied_from": ("The merged question to which this really happened", ""),
        "after_guess": (
            "It was given in the portal after the household saw a guess about this question",
            "yes|no",
        ),
    },
    "prompted.csv": {
        "household": (PSEUDONYM, ""),
        "key": (
            "A question whose answer in answers.csv was first given after a guess about it. "
            "The daily patterns do not learn from such an answer",
            "",
        ),
        "guess_shown_at": ("When the household first saw a guess, in UTC", "time"),
    },
    "tips.csv": {
        "tip": ("The tip's number", ""),
        "title": ("Its title, as it is now worded", ""),
        "text": ("Its advice", ""),
        "kind": ("A habit or a one-time investment", "habit|investment"),
        "subject": ("What it acts on", "|".join(Subject.values)),
        "is_active": ("Whether households are still shown it", "yes|no"),
        "language": ("The language of its original wording, which is in title and text", LANGUAGE),
    },
    "tip_marks.csv": {
        "household": (PSEUDONYM, ""),
        "tip": ("The tip, as in tips.csv. A mark that would give a guess away is left out", ""),
        "state": ("The household's mark as it now stands", "done|not_for_us"),
        "marked_at": ("When, in UTC", "time"),
    },
    "showings.csv": {
        "household": (PSEUDONYM, ""),
        "key": ("The question that was put before it", ""),
        "basis": (
            "Drawn by evidence, evenly or among pinned questions, or opened by the household",
            "evidence|even|pinned|chosen",
        ),
        "probability": ("Its chance in that draw; 1 if it was chosen", "above 0, up to 1"),
        "shown_at": ("When, in UTC", "time"),
        "state": (
            "The household's response within the hour",
            "answered|skipped|not_applicable|unanswered",
        ),
        "seconds": ("How long the response took", "seconds"),
    },
    "careless.csv": {
        "household": ("A home with signs of carelessness. Its answers are in every file", ""),
        "answers": ("How many answers it gave in the portal", ""),
        "too_fast": ("Answers within a second; 0 unless they are suspiciously many", ""),
        "same_button": ("Its longest suspicious run on one button, or 0", ""),
    },
    "groups.csv": {
        "grouping": ("The search for groups, as in results/groups.json", ""),
        "household": (PSEUDONYM, ""),
        "group": ("Its group in that search. Letters of different searches are unrelated", ""),
    },
    "assignments.csv": {
        "trial": ("The trial, as in results/trials.json", ""),
        "household": (PSEUDONYM, ""),
        "arm": ("The arm that it was drawn for", ""),
        "group": ("Its group at the draw, if it had one", ""),
        "weeks_delivered": (WEEKS_DELIVERED, ""),
        "weeks_done": (WEEKS_DONE, ""),
        "left_on": ("When it left the trial, in UTC. It still counts in its arm", "date"),
    },
    "rollouts.csv": {
        "rollout": ("The rollout, as under its trial in results/trials.json", ""),
        "trial": ("The trial whose arm was rolled out", ""),
        "household": (PSEUDONYM, ""),
        "arm": ("The arm whose texts it was sent", ""),
        "weeks_delivered": (WEEKS_DELIVERED, ""),
        "weeks_done": (WEEKS_DONE, ""),
    },
    "quizzes.csv": {
        "trial": ("The trial, as in results/trials.json", ""),
        "household": (PSEUDONYM, ""),
        "right": ("The share of right answers", "0 to 1"),
        "importance": ("The same, for questions on which answers or hours matter", "0 to 1"),
        "model": ("The same, on how the model works", "0 to 1"),
        "local": ("The same, on what is particular to this home", "0 to 1"),
        "interpretation": ("The same, on what may be concluded", "0 to 1"),
        "dont_know": ("The share that it did not know", "0 to 1"),
        "understanding": ("Its own rating, on six points", "0 to 1"),
        "usefulness": ("Its own rating, on six points", "0 to 1"),
        "seconds": ("From opening the quiz to sending it", "seconds"),
    },
    "memory_tasks.csv": {
        "experiment": (EXPERIMENT, ""),
        "respondent": (RESPONDENT, ""),
        "position": ("Which of its tasks this was", "1 to 4"),
        "view": ("The view that it saw", VIEWS),
        "use": ("How it judged the statement on use at some time of day", VERDICTS),
        "guess": ("The same, on what was guessed", VERDICTS),
        "explanation": ("The same, on the hours that led to the guess", VERDICTS),
        "right": ("How many of the three it got right", "0 to 3"),
        "dont_know": ("How many it did not know", "0 to 3"),
        "effort": ("Its own rating", "1 (least) to 7 (most)"),
        "understanding": ("Its own rating", "1 (worst) to 6 (best)"),
        "reading_seconds": ("From first showing the view to hiding it, with any break", "seconds"),
        "answer_seconds": ("From then until the answers and ratings came", "seconds"),
    },
    "choices.csv": {
        "experiment": (EXPERIMENT, ""),
        "respondent": (RESPONDENT, ""),
        "choice_set": (
            "Which of its choices. Each has a row for A, for B and for neither",
            "1 to 5",
        ),
        "chosen": ("Whether it chose this option", "0|1"),
        "view": ("The option's view. This and the next three are empty for neither", VIEWS),
        "text": ("Whether it had an explanatory text", "yes|no"),
        "tip": ("Whether its tip was a habit or an investment", "curtailment|efficiency"),
        "chat": ("Whether it was framed as a chat", "yes|no"),
    },
    "weather.csv": {
        "day": ("The day, in the study's time zone", "date"),
        "temp_c": ("The day's mean temperature. Empty for a gap", "degrees Celsius"),
        "radiation_wm2": (
            "Sunshine on level ground, as a mean over 24 hours",
            "watts per square metre",
        ),
        "source": ("Where the temperature is from", "file|open-meteo"),
        "is_forecast": ("A final value had yet to replace it", "yes|no"),
    },
    "answers.csv": {"household": (PSEUDONYM, "")},
}
SCALES: dict[str, str] = {
    Kind.YES_NO: "yes|no",
    Kind.AGREE: "1 (strongly disagree) to 5 (strongly agree)",
}


def rows(
    asked: Sequence[Question], translated: Mapping[str, Translations], *, hourly: bool
) -> Iterator[list[object]]:
    """Yield `codebook.csv`: each file's columns, then one for each question."""
    yield ["file", "column", "meaning", "values"]
    for file, columns in COLUMNS.items():
        if file == HOURLY and not hourly:
            continue
        for column, description in columns.items():
            yield [file, column, *description]
        if file in translated:
            for column, meaning in translated[file].meanings.items():
                yield [file, column, meaning, ""]
    for question in asked:
        values = SCALES.get(question.kind) or "|".join(question.options) or question.unit
        yield ["answers.csv", question.key, question.text, values or "number"]
