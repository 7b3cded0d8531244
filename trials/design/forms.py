"""The forms that design a trial and its arms."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.formatting import grouped
from households.languages.forms import TranslationFields
from households.languages.queries import main_language
from modeling.analyses.forms import day_field
from trials import queries
from trials.models import MAX_ARMS, Arm, Trial
from trials.models.design import CONTROL_NAME, weekly_texts

ARM_FIELDS = ["name", "kind", "channel", "text", "page"]
DESIGNED = [Arm.Kind.MESSAGE, Arm.Kind.CHALLENGE, Arm.Kind.PAGE]


class TrialForm(forms.ModelForm[Trial]):
    start = day_field(_("First day"))

    class Meta:
        model = Trial
        fields = ["name", "start", "weeks", "audience", "seed"]
        help_texts = {"name": _("Only staff see it.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["audience"] = forms.ChoiceField(
            label=_("Who takes part"),
            choices=[
                (name, f"{label} ({grouped(queries.audience(name).count())})")
                for name, label in Trial.Audience.choices
                if name != Trial.Audience.METERS
            ],
            widget=forms.RadioSelect,
            help_text=_(
                "A home that cannot be reached still counts in its arm, and so waters the "
                "effect down."
            ),
        )


class ArmForm(forms.ModelForm[Arm]):
    kind = forms.ChoiceField(
        label=_("What it gets"),
        choices=[(kind.value, kind.label) for kind in DESIGNED],
        initial=Arm.Kind.MESSAGE,
    )
    channel = forms.ChoiceField(
        label=_("Channel"), choices=Arm.Channel.choices, initial=Arm.Channel.PORTAL, required=False
    )

    class Meta:
        model = Arm
        fields = ARM_FIELDS
        widgets = {"text": forms.Textarea({"rows": 4})}
        help_texts = {
            "text": _(
                "For another text each week, leave an empty line between them. They take turns."
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.language = main_language()
        self.wordings = TranslationFields(self, self.instance)

    @staticmethod
    def initial_for(arm: Arm) -> dict[str, Any]:
        """Return a stored arm's values. The main language may have changed since it was saved."""
        texts = {f"text_{language}": each["text"] for language, each in arm.wordings.items()}
        own = {name: getattr(arm, name) for name in ARM_FIELDS}
        return own | texts | {"text": texts.get(f"text_{main_language()}", "")}

    @property
    def translated_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{language}"] for language in self.wordings.languages]

    def clean(self) -> dict[str, Any]:
        """Require the fields that the chosen kind needs, and drop those that it hides."""
        given = self.cleaned_data
        needed = ["page"] if given.get("kind") == Arm.Kind.PAGE else ["channel", "text"]
        for name in ("channel", "text", "page"):
            if name not in needed:
                given[name] = ""
                self.errors.pop(name, None)
            elif not given.get(name) and name not in self.errors:
                self.add_error(name, self.fields[name].error_messages["required"])
        if text := given.get("text"):
            self.instance.translations = self.wordings.clean()
            self._require_as_many_weeks(text)
        return given

    def _require_as_many_weeks(self, text: str) -> None:
        weeks = len(weekly_texts(text))
        for language, wording in self.instance.translations.items():
            if len(weekly_texts(wording["text"])) != weeks:
                words = _("Each language needs the same number of weekly texts: %(count)s.")
                self.add_error(f"text_{language}", words % {"count": weeks})


class BaseArmsForm(forms.BaseFormSet[ArmForm]):
    """The arms beside the control."""

    @property
    def arms(self) -> list[Arm]:
        filled = [
            form for form in self.forms if form.cleaned_data and form not in self.deleted_forms
        ]
        return [form.instance for form in filled]

    def clean(self) -> None:
        if any(self.errors):
            return
        names = [arm.name.casefold() for arm in self.arms]
        if not names:
            raise forms.ValidationError(_("A trial needs an arm beside its control."))
        taken = {CONTROL_NAME.casefold(), gettext(CONTROL_NAME).casefold()}
        if len(set(names) - taken) < len(names):
            raise forms.ValidationError(
                _("Each arm needs a name of its own, and “Control” is taken.")
            )


ArmsForm = forms.formset_factory(
    ArmForm,
    BaseArmsForm,
    extra=MAX_ARMS,
    max_num=MAX_ARMS,
    absolute_max=MAX_ARMS,
    validate_max=True,
    can_delete=True,
    can_delete_extra=False,
)
