from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("households", "0015_accent"),
    ]

    operations = [
        migrations.AddField(
            model_name="consenttext",
            name="hours_clause",
            field=models.TextField(blank=True, default=""),
        ),
    ]
