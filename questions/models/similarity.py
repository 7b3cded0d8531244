"""What is stored about how similar questions are."""

from django.db import models

from questions.models.question import Question


class Meaning(models.Model):
    """A question's wordings as they were last compared with the others, and their vectors."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True)
    text = models.CharField(max_length=500)
    language = models.CharField(max_length=10, default="en")
    translations = models.JSONField(default=dict)
    encoder = models.TextField(blank=True)
    vector = models.BinaryField()  # one for each of the `texts` that the encoder reads
    compared_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.text

    @property
    def texts(self) -> dict[str, str]:
        """Return the text in each language, in an order that no database changes."""
        texts = {code: each["text"] for code, each in self.translations.items() if each.get("text")}
        return dict(sorted((texts | {self.language: self.text}).items()))


class Likeness(models.Model):
    """Two questions that are worded alike, or answered alike. Each pair is stored both ways."""

    class Basis(models.TextChoices):
        WORDING = "wording"
        ANSWERS = "answers"

    question = models.ForeignKey(Question, models.CASCADE, related_name="alike", db_index=False)
    other = models.ForeignKey(Question, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=10, choices=Basis)
    closeness = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "other", "basis"], name="one_likeness")
        ]

    def __str__(self) -> str:
        return f"Questions {self.question_id} and {self.other_id}"
