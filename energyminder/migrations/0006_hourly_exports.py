from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("energyminder", "0005_mailings"),
    ]

    operations = [
        migrations.AddField(
            model_name="disclosure",
            name="hourly_households",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="export",
            name="hourly",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="export",
            name="hourly_households",
            field=models.JSONField(default=list),
        ),
    ]
