import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("households", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100, unique=True)),
                ("text", models.CharField(max_length=500, verbose_name="question")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("yes_no", "Yes or no"),
                            ("number", "A number"),
                            ("agree", "Agree or disagree"),
                            ("choice", "One from a list"),
                        ],
                        max_length=10,
                        verbose_name="kind of answer",
                    ),
                ),
                ("unit", models.CharField(blank=True, max_length=40, verbose_name="unit")),
                ("minimum", models.FloatField(blank=True, null=True, verbose_name="lowest answer")),
                (
                    "maximum",
                    models.FloatField(blank=True, null=True, verbose_name="highest answer"),
                ),
                ("options", models.JSONField(blank=True, default=list, verbose_name="options")),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "category",
                    models.CharField(default="other", max_length=60, verbose_name="category"),
                ),
                (
                    "why",
                    models.CharField(blank=True, max_length=240, verbose_name="why it may matter"),
                ),
                (
                    "restates_usage",
                    models.BooleanField(default=False, verbose_name="merely restates usage"),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[("expert", "The experts"), ("crowd", "A household")],
                        default="crowd",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for review"),
                            ("approved", "Being asked"),
                            ("rejected", "Not accepted"),
                            ("retired", "No longer asked"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "rejected_for",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("misleading", "It is misleading, or steers people to an answer."),
                            ("identifying", "It could identify a person or a home."),
                            ("intrusive", "It is more personal than a study of electricity needs."),
                            ("unclear", "People could understand it in different ways."),
                            ("duplicate", "The study already asks this."),
                            ("other", "Another reason"),
                        ],
                        max_length=20,
                        verbose_name="reason",
                    ),
                ),
                (
                    "rejection_note",
                    models.CharField(blank=True, max_length=300, verbose_name="note"),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to="households.household",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("added", "Added"),
                            ("approved", "Approved"),
                            ("edited", "Edited"),
                            ("rejected", "Rejected"),
                            ("retired", "Retired"),
                            ("reopened", "Reopened"),
                        ],
                        max_length=10,
                    ),
                ),
                ("changes", models.JSONField(default=dict)),
                ("decided_at", models.DateTimeField()),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="questions.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AnswerEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("answered", "Answered"),
                            ("skipped", "Skipped"),
                            ("not_applicable", "Doesn't apply"),
                            ("unanswered", "Not answered"),
                        ],
                        default="answered",
                        max_length=15,
                    ),
                ),
                ("value", models.FloatField(null=True)),
                (
                    "source",
                    models.CharField(
                        choices=[("portal", "Portal"), ("import", "Import")],
                        default="portal",
                        max_length=10,
                    ),
                ),
                ("given_at", models.DateTimeField()),
                ("is_undo", models.BooleanField(default=False)),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="households.household",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="questions.question"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("answered", "Answered"),
                            ("skipped", "Skipped"),
                            ("not_applicable", "Doesn't apply"),
                            ("unanswered", "Not answered"),
                        ],
                        default="answered",
                        max_length=15,
                    ),
                ),
                ("value", models.FloatField(null=True)),
                (
                    "source",
                    models.CharField(
                        choices=[("portal", "Portal"), ("import", "Import")],
                        default="portal",
                        max_length=10,
                    ),
                ),
                ("given_at", models.DateTimeField()),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="households.household",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="questions.question"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(("minimum__lte", models.F("maximum"))), name="range_is_ordered"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(("rejected_for", ""), ("status", "rejected"), _negated=True),
                name="rejection_has_reason",
            ),
        ),
        migrations.AddIndex(
            model_name="answerevent",
            index=models.Index(
                fields=["household", "question"], name="questions_a_househo_1ae80d_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="answerevent",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "answered"), ("value__isnull", False)),
                    models.Q(models.Q(("state", "answered"), _negated=True), ("value", None)),
                    _connector="OR",
                ),
                name="answerevent_has_value_when_answered",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "answered"), ("value__isnull", False)),
                    models.Q(models.Q(("state", "answered"), _negated=True), ("value", None)),
                    _connector="OR",
                ),
                name="answer_has_value_when_answered",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("household", "question"), name="one_current_answer"
            ),
        ),
    ]
