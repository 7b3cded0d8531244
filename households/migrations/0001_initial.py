import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "email",
                    models.EmailField(max_length=254, unique=True, verbose_name="email address"),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("is_moderator", models.BooleanField(default=False)),
                ("is_analyst", models.BooleanField(default=False)),
                ("is_operator", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ConsentText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(default="EnergyMinder", max_length=80, verbose_name="name"),
                ),
                (
                    "contact",
                    models.CharField(
                        blank=True,
                        help_text="How households reach you, such as an email address or a phone number.",
                        max_length=200,
                        verbose_name="contact",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(blank=True, max_length=64, verbose_name="time zone"),
                ),
                ("time_zone_locked", models.BooleanField(default=False)),
                (
                    "price_per_kwh",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="With a price, the audit also shows money.",
                        max_digits=9,
                        null=True,
                        verbose_name="price of a kWh",
                    ),
                ),
                (
                    "currency",
                    models.CharField(default="$", max_length=5, verbose_name="currency symbol"),
                ),
                (
                    "audit_method",
                    models.CharField(
                        choices=[
                            ("screened", "Screened: only what passes a test for chance"),
                            ("paper", "Paper: the published method, which also reports noise"),
                        ],
                        default="screened",
                        max_length=10,
                        verbose_name="audit method",
                    ),
                ),
                (
                    "outside_factors",
                    models.TextField(
                        blank=True,
                        help_text="Shown on every audit: a cold month, a long power cut, a change of price.",
                        max_length=500,
                        verbose_name="note on outside factors",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("pk", 1)), name="only_one_study"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("price_per_kwh__gt", 0), ("price_per_kwh", None), _connector="OR"
                        ),
                        name="price_is_positive",
                        violation_error_message="The price must be above zero, or empty.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Household",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("survey_id", models.CharField(blank=True, max_length=100)),
                ("pending_code", models.CharField(blank=True, max_length=20)),
                ("consented_at", models.DateTimeField(null=True)),
                (
                    "consent_text",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="households.consenttext",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="household",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("survey_id", ""), _negated=True),
                        fields=("survey_id",),
                        name="one_household_for_each_survey_id",
                    )
                ],
            },
        ),
    ]
