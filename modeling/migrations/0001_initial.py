import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Fit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("screened", "Screened: only what passes a test for chance"),
                            ("paper", "Paper: the published method, which also reports noise"),
                        ],
                        max_length=10,
                    ),
                ),
                ("revision", models.CharField(max_length=64)),
                ("last_day", models.DateField(null=True)),
                ("households", models.PositiveIntegerField()),
                ("homes_needed", models.PositiveIntegerField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("found", "Some questions go with usage."),
                            ("too_few_homes", "Too few homes have both readings and answers."),
                            ("nothing_found", "No question stands out from chance."),
                            (
                                "no_better_than_average",
                                "The model does not beat the average on new homes.",
                            ),
                        ],
                        max_length=30,
                    ),
                ),
                ("cv_r2", models.FloatField(null=True)),
                ("passes_gate", models.BooleanField()),
                ("numbers", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
