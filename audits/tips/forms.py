"""The form on which a moderator writes a tip and says which households it is for."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from audits.models import Needs, Shape, Subject, Tip
from audits.tips import conditions
from common.formatting import active_language
from households.languages.forms import TranslationFields
from households.languages.queries import main_language
from households.queries import current_study
from questions import values
from questions.asking.forms import TypedNumberField
from questions.models import Kind, Question, Status

SAVING, SOURCE = ["saves_low", "saves_high"], ["source_title", "source_url"]
UNTIED = "subject"


class NumberField(TypedNumberField):
    """A model's number, typed as its reader writes it. A browser's own box goes by its settings."""

    widget = forms.TextInput({"inputmode": "decimal"})

    def __init__(self, *, min_value: int = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # the model checks the bounds


class AnswerField(TypedNumberField):
    """A number as a household could give it to this question."""

    def __init__(self, question: Question, label: StrOrPromise) -> None:
        hint = ", ".join(filter(None, [question.worded.unit, values.range_of(question)]))
        super().__init__(label=label, help_text=escape(hint), required=False)
        self.question = question

    def to_python(self, value: Any) -> float | None:
        return values.read(self.question, value) if value and value.strip() else None


class TipForm(forms.ModelForm[Tip]):
    """A tip's form. Its fields for answers depend on the question that it is tied to."""

    class Meta:
        model = Tip
        fields = ["title", "text", "kind", "subject", "needs", "is_active"]
        fields += [*SAVING, *SOURCE, "moves_use", "cost", "rebate_url"]
        field_classes = dict.fromkeys([*SAVING, "cost"], NumberField)
        widgets = {
            "text": forms.Textarea({"rows": 4}),
            "kind": forms.RadioSelect,
            "source_url": forms.URLInput,
            "rebate_url": forms.URLInput,
        }
        help_texts = {
            "text": _("Say what to do and why it helps. A figure for the saving goes below."),
            "subject": _("A home that has said it lacks this never sees the tip."),
            "needs": _("A home that has not said sees the tip with an “if”."),
            "source_title": _("Its title, and who published it."),
            "moves_use": _("Then it saves money and no kWh, and each home's tariff says how much."),
            "cost": _("In the study's currency, after any rebate."),
            "rebate_url": _("A page about a local grant or rebate."),
        }

    def __init__(self, data: Any, *, instance: Tip, tie: str = "") -> None:
        """Build the fields for `tie`: a shape or a question's id, and by default the tip's own."""
        self.stored_language, self.stored_wordings = instance.language, instance.wordings
        if (
            instance.language not in current_study().languages
            and main_language() in instance.wordings
        ):
            instance.make_original(main_language())
        super().__init__(data, instance=instance)
        own_question, own_answers = conditions.in_force(instance) or (None, [])
        own = own_question or instance.question
        asked = Question.objects.filter(Q(status=Status.APPROVED) | Q(pk=own and own.pk))
        in_order = sorted(asked, key=lambda question: question.worded.text)
        questions = {str(question.pk): question for question in in_order}
        self.fields["tie"] = forms.ChoiceField(
            label=_("Which homes is it for?"),
            choices=[
                ("", _("Choose…")),
                (UNTIED, _("Every home that has what it acts on, or seems to")),
                (_("By the shape of their day"), Shape.choices),
                (
                    _("By their answer"),
                    [(pk, each.worded.text[:120]) for pk, each in questions.items()],
                ),
            ],
            error_messages={
                "invalid_choice": _("That question is not being asked. Choose another.")
            },
            initial=tie or (str(own.pk) if own else instance.shape or (instance.pk and UNTIED)),
            help_text=_("A yes/no answer also counts where it is a guess that the home is shown."),
        )
        self.fields["subject"].widget.choices = Subject.choices
        self.fields["needs"].widget.choices = [("", _("No other condition")), *Needs.choices]
        self.initial = {**self.initial, "subject": instance.acts_on}
        self.question = questions.get(self["tie"].value())
        if self.question:
            self._ask_for_answers(self.question)
        if self.question and self.question == own_question:
            bounds = {"at_least": instance.at_least, "at_most": instance.at_most}
            self.initial = {**self.initial, **bounds, "answers": [int(n) for n in own_answers]}
        self.translations = TranslationFields(self, instance)

    @property
    def wording_fields(self) -> list[forms.BoundField]:
        """Return the title in each language, and then the advice."""
        return [field for field in self if field.name.partition("_")[0] in Tip.TRANSLATED]

    def clean(self) -> None:
        self.instance.translations = self.translations.clean()
        if self.errors:
            return
        self._clean_tie()
        self._clean_saving()

    def save(self, commit: bool = True) -> Tip:
        tip = self.instance
        if {*SOURCE} <= {*self.changed_data}:
            tip.source_language = active_language()
        if tip.wordings == self.stored_wordings:
            tip.make_original(self.stored_language)  # a shipped tip can still gain a language
        else:  # nobody has seen whether the other languages' wordings still say the same
            offered = current_study().languages
            tip.translations = {k: each for k, each in tip.translations.items() if k in offered}
        return super().save(commit)

    def clean_subject(self) -> str:
        return str(self.cleaned_data["subject"] or Subject.REST)

    def clean_cost(self) -> int | None:
        cost = self.cleaned_data["cost"]
        if cost is not None and cost % 1:
            raise ValidationError(forms.IntegerField.default_error_messages["invalid"])
        return None if cost is None else int(cost)

    def _clean_saving(self) -> None:
        given = self.cleaned_data
        low, high = (given[name] for name in SAVING)
        if low is None and high is None:
            return
        if low is None or high is None:
            cause = _("Give both ends of the range. They may be the same.")
            self.add_error("saves_low" if low is None else "saves_high", cause)
        elif low > high:
            self.add_error("saves_high", _("This is below the lowest saving."))
        elif not high:
            self.add_error("saves_high", _("Leave both empty if it saves nothing."))
        if given["moves_use"]:
            self.add_error("moves_use", _("Moving use saves no kWh. Leave the saving empty."))
        for name in SOURCE:
            if not given[name]:
                self.add_error(name, _("A saving needs a source, with its title and address."))

    def _clean_tie(self) -> None:
        tip, given, question = self.instance, self.cleaned_data, self.question
        tip.question, tip.shape = question, given["tie"] if given["tie"] in Shape.values else ""
        tip.question_version = question.version if question else 1
        tip.answers = given.get("answers", [])
        tip.at_least, tip.at_most = given.get("at_least"), given.get("at_most")
        if "at_least" in given and tip.at_least is None and tip.at_most is None:
            self.add_error("at_least", _("Give a lowest answer, a highest one, or both."))
        elif tip.at_least is not None and tip.at_most is not None and tip.at_least > tip.at_most:
            self.add_error("at_most", _("This is below the lowest answer."))

    def _ask_for_answers(self, question: Question) -> None:
        if question.kind == Kind.NUMBER:
            self.fields["at_least"] = AnswerField(question, _("At least"))
            self.fields["at_most"] = AnswerField(question, _("At most"))
        else:
            self.fields["answers"] = forms.TypedMultipleChoiceField(
                label=_("Homes that answer"),
                choices=values.buttons(question).items(),
                coerce=int,
                widget=forms.CheckboxSelectMultiple,
                error_messages={"required": _("Choose the answers that this tip is for.")},
            )
