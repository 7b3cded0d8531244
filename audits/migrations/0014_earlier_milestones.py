from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_as_unknown(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Nothing recorded earlier visits. Only an audit in kWh left a trace, for the news."""
    milestones = apps.get_model("audits", "Milestones")
    heard = apps.get_model("audits", "Heard").objects.filter(saw_audit=True)
    saw_audit = set(heard.values_list("household", flat=True))
    joined = apps.get_model("households", "Household").objects.exclude(user=None)
    milestones.objects.bulk_create(
        (
            milestones(household_id=pk, saw_audit=True if pk in saw_audit else None, came_back=None)
            for pk in joined.values_list("pk", flat=True)
        ),
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    dependencies = [("audits", "0013_milestones")]

    operations = [migrations.RunPython(mark_as_unknown, migrations.RunPython.noop)]
