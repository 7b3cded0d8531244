"""The pages for readings, meters and letters."""

from collections.abc import Callable
from functools import partial

from django.urls import URLPattern, include, path

from households.access import View, for_household, for_role
from households.models import Role
from meters.health import views as health
from meters.invitations import views as invitations
from meters.moves import views as moves
from meters.occupancies import views as occupancies
from meters.typed import views as typed
from meters.uploads import views as uploads


def file_pages(guard: Callable[[View], View]) -> tuple[list[URLPattern], str]:
    """Return the pages for files, for `include`. The guard passes each view the files' owner."""
    return [
        path("", guard(uploads.files), name="files"),
        path("<int:upload_id>/", guard(uploads.upload), name="upload"),
        path("<int:upload_id>/confirm/<int:seen>/", guard(uploads.confirm), name="confirm"),
        path("<int:upload_id>/discard/", guard(uploads.discard), name="discard"),
        path("undo/<int:import_id>/", guard(uploads.undo), name="undo"),
        path("forget/<int:mapping_id>/", guard(uploads.forget_mapping), name="forget"),
    ], "files"


def for_the_utility(view: View) -> View:
    """Let an operator open a view of the utility's files."""
    return for_role(Role.OPERATOR)(partial(view, owner=None))


urlpatterns = [
    path("usage/files/", include(file_pages(for_household), namespace="own")),
    path("usage/typed/", typed.entries, name="typed"),
    path("usage/typed/<int:entry_id>/remove/", typed.remove, name="remove_typed"),
    path("operate/data/", health.data, name="data"),
    path("operate/data/files/", include(file_pages(for_the_utility), namespace="utility")),
    path("operate/data/files/accept/<int:import_id>/", uploads.accept, name="accept_import"),
    path("operate/data/meters/", occupancies.meter_list, name="meters"),
    path("operate/data/meters/<int:meter_id>/", occupancies.meter_detail, name="meter"),
    path("operate/data/meters/<int:meter_id>/code/", occupancies.reissue_code, name="reissue_code"),
    path("operate/data/meters/<int:meter_id>/ruling/", health.rule, name="rule_on_meter"),
    path("operate/data/meters/<int:meter_id>/lift/", occupancies.lift_erasure, name="lift_erasure"),
    path("operate/data/moves/", moves.moves, name="moves"),
    path("operate/letters/", invitations.mailing, name="letters"),
    path("operate/letters/print/", invitations.sheets, name="print_letters"),
    path("operate/letters/letters.csv", invitations.spreadsheet, name="letters_csv"),
    path(
        "operate/links/<int:occupancy_id>/reopen/", occupancies.reopen_occupancy, name="reopen_link"
    ),
]
