import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.CharField(max_length=64)),
                ("last_day", models.DateField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="PeerFigures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "span",
                    models.CharField(
                        choices=[("day", "Day"), ("window", "Window"), ("month", "Month")],
                        max_length=10,
                    ),
                ),
                ("last_day", models.DateField()),
                ("homes", models.PositiveIntegerField()),
                ("average", models.FloatField()),
                ("efficient", models.FloatField()),
                ("band_averages", models.JSONField(default=list)),
                ("band_limits", models.JSONField(default=list)),
                ("tenths", models.JSONField(default=list)),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="figures",
                        to="audits.comparison",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("comparison", "span", "last_day"), name="one_for_a_span"
                    )
                ],
            },
        ),
    ]
