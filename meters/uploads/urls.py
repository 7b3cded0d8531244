from collections.abc import Callable

from django.urls import URLPattern, path

from households.access import View
from meters.uploads import views


def patterns(guard: Callable[[View], View]) -> tuple[list[URLPattern], str]:
    """For `include`. The guard admits a user, and passes the view whose files these are."""
    return [
        path("", guard(views.files), name="files"),
        path("<int:upload_id>/", guard(views.upload), name="upload"),
        path("<int:upload_id>/confirm/<int:seen>/", guard(views.confirm), name="confirm"),
        path("<int:upload_id>/discard/", guard(views.discard), name="discard"),
        path("undo/<int:import_id>/", guard(views.undo), name="undo"),
        path("forget/<int:mapping_id>/", guard(views.forget_mapping), name="forget"),
    ], "files"
