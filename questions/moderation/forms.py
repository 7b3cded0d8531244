"""Forms for editing, rejecting, translating, selecting and merging questions."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from common.formatting import active_language
from households.models import Wording
from households.queries import current_study
from questions import categories, values
from questions.asking.forms import QuestionForm
from questions.links.reading import suggested_by_wording
from questions.models import Link, Question, Rule
from questions.moderation import operations, translating
from questions.moderation.merging import equal_options

SUGGESTIONS = {
    Link.USES: _("Go by the wording, which suggests something that uses electricity"),
    Link.MARKS: _("Go by the wording, which suggests a mere marker"),
    None: _("Go by the wording, which does not tell"),
}


class ModerationForm(QuestionForm):
    class Meta(QuestionForm.Meta):
        fields = operations.EDITABLE
        labels = {"restates_usage": _("It merely restates usage")}
        help_texts = {
            "why": _("One line for the audit's card, such as “Dryers make heat from electricity.”"),
            "restates_usage": _("Like “How high is your bill?” It is asked, but no model uses it."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["text"].label = _("Question")
        if self.instance.pk:
            for name in ("text", "unit", "options", "why"):
                self.fields[name].widget.attrs["lang"] = self.instance.language
        names = dict.fromkeys([*categories.KNOWN, self.instance.category])
        choices = [(name, categories.describe(name).label) for name in names]
        self.fields["category"] = forms.ChoiceField(label=_("Category"), choices=choices)
        self.fields["link"] = forms.ChoiceField(
            label=_("Link with usage"),
            help_text=_(
                "Does a higher answer mean more of an electric thing, like a sauna? Or does it "
                "only mark a kind of home, like a generator? The audit's card says which."
            ),
            choices=[("", self._suggestion()), *Link.choices],
            widget=forms.RadioSelect,
            required=False,
        )

    def _suggestion(self) -> StrOrPromise:
        if not self.instance.text:
            return _("Go by the wording")
        return SUGGESTIONS[suggested_by_wording(self.instance).link]


class NewQuestionForm(ModerationForm):
    class Meta(ModerationForm.Meta):
        fields = [*operations.EDITABLE, "language"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.language = self.initial["language"] = active_language()
        languages = current_study().languages
        self.fields["language"] = forms.ChoiceField(
            label=_("Language"),
            help_text=_("You add its wordings in the other languages next."),
            choices=languages.items(),
        )
        if len(languages) == 1:
            del self.fields["language"]


class TranslationForm(forms.Form):
    """A field for each text that the original has, and for each of its options."""

    means_the_same = forms.BooleanField(
        label=_("I have checked that it means the same as the original"), required=False
    )

    def __init__(self, data: Any, question: Question, draft: translating.Draft) -> None:
        super().__init__(data)
        self.question, self.language = question, draft.language
        self.originals: dict[str, str] = {}
        for name, original in question.wordings[question.language].items():
            if name == "options":
                self._add_options(draft.wording.get(name, []))
            elif original:
                field = Question._meta.get_field(name).formfield()  # type: ignore[union-attr]
                assert field
                field.required = name in ("text", "unit")
                if name in ("text", "why"):
                    field.widget = forms.Textarea({"rows": 3} | field.widget.attrs)
                self._add(name, field, original, draft.wording.get(name, ""))

    def _add_options(self, drafted: list[str]) -> None:
        for place, (original, own) in enumerate(zip_longest(self.question.options, drafted)):
            label = _("Option %(number)s") % {"number": place + 1}
            field = forms.CharField(label=label, max_length=values.MAX_OPTION_LENGTH)
            self._add(f"option_{place}", field, original, own)

    def _add(self, name: str, field: forms.Field, original: str, initial: str) -> None:
        field.initial, field.widget.attrs["lang"] = initial, self.language
        self.fields[name], self.originals[name] = field, original

    def beside_the_original(self) -> Iterator[tuple[forms.BoundField, str]]:
        return ((self[name], original) for name, original in self.originals.items())

    @property
    def wording(self) -> Wording:
        given = self.cleaned_data
        options = [given[f"option_{place}"] for place in range(len(self.question.options))]
        texts = {name: given[name] for name in Question.TRANSLATED if name in given}
        return texts | {"options": options}


class RejectionForm(forms.Form):
    rule = forms.ChoiceField(
        label=_("Reason"),
        choices=Rule.choices,
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose a reason for the author.")},
    )
    note = forms.CharField(label=_("Note to the author"), max_length=300, required=False)

    def clean(self) -> None:
        if not self.errors:
            operations.check_reason(**self.cleaned_data)


class SelectionForm(forms.Form):
    """The questions that were ticked in a list."""

    # A ModelMultipleChoiceField would hand SQLite an id of any size.
    questions = forms.MultipleChoiceField(
        choices=lambda: Question.objects.values_list("pk", "key"),
        error_messages={"required": _("Select a question first.")},
    )

    def clean_questions(self) -> list[Question]:
        return list(Question.objects.filter(pk__in=self.cleaned_data["questions"]).order_by("pk"))


class MergeForm(forms.Form):
    duplicate = forms.ModelChoiceField(Question.objects.all())
    into = forms.ModelChoiceField(
        Question.objects.all(), error_messages={"required": _("Choose the question that stays.")}
    )


class MeaningsForm(forms.Form):
    """A list of the other question's options for each of a duplicate's. Others have no field."""

    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, *, question: Question, into: Question) -> None:
        super().__init__(data, initial={"version": question.version})
        self.question = question
        choices = [("", _("Choose…")), *zip(into.options, into.worded.options, strict=True)]
        pairs = zip(question.worded.options, equal_options(question, into), strict=True)
        for place, (option, equal) in enumerate(pairs):
            self.fields[f"option_{place}"] = forms.ChoiceField(
                label=_("“%(option)s” means") % {"option": option},
                choices=choices,
                initial="" if equal is None else into.options[equal],
            )

    def clean(self) -> None:
        if self.cleaned_data.get("version") != self.question.version:
            raise forms.ValidationError(_("This question has just been changed. Open it again."))

    @property
    def meanings(self) -> list[str]:
        return [self.cleaned_data[f"option_{n}"] for n in range(len(self.question.options))]
