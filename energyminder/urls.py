"""Every URL and websocket of the site. Each app lists its own in its `urls` module."""

from allauth.account.urls import urlpatterns as allauth_patterns
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

import audits.urls
import questions.urls
from energyminder import views
from energyminder.demo import views as demo
from energyminder.exports import views as exports
from energyminder.joining import views as joining
from energyminder.mailings import views as mailings
from energyminder.privacy import views as privacy
from energyminder.progress.views import progress
from energyminder.setup import views as setup
from energyminder.status import views as status
from energyminder.weather import views as weather
from households.admission.views import admission

# allauth also routes sign-in by emailed code and other flows that we don't offer.
ACCOUNT_PAGES = {
    "account_signup",
    "account_login",
    "account_logout",
    "account_inactive",
    "account_email",
    "account_email_verification_sent",
    "account_confirm_email",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("account/", include([page for page in allauth_patterns if page.name in ACCOUNT_PAGES])),
    path("account/second-factor/", include("allauth.mfa.urls")),
    path("", include("energyminder.sign_in.urls")),
    path("account/data/", privacy.own_data, name="own_data"),
    path("account/data/download/", privacy.download_own, name="download_own_data"),
    path("account/data/move/", privacy.move_out, name="move_out"),
    path("account/data/withdraw/", privacy.withdraw_own, name="withdraw_own"),
    path("operate/people/<int:user_id>/withdraw/", privacy.withdraw, name="withdraw"),
    path("account/data/delete/", privacy.delete_own, name="delete_own"),
    path("operate/people/<int:user_id>/delete/", privacy.delete_person, name="delete_person"),
    path("operate/data/meters/<int:meter_id>/erase/", privacy.erase_meter, name="erase_meter"),
    path("operate/admission/", admission, name="admission"),
    path("operate/checklist/", setup.checklist, name="checklist"),
    path("operate/checklist/close/", setup.close, name="close_study"),
    path("join/<str:code>/", joining.join, name="join"),
    path("meter/", joining.link_meter, name="link_meter"),
    path("operate/links/<int:occupancy_id>/cancel/", joining.cancel_link, name="cancel_link"),
    path("progress/", progress, name="progress"),
    path("operate/status/", status.status, name="status"),
    path("operate/jobs/<int:job_id>/cancel/", status.cancel_job, name="cancel_job"),
    path("operate/weather/", weather.weather, name="weather"),
    path("operate/weather/town/", weather.find_town, name="find_town"),
    path("operate/weather/change/", weather.change, name="change_weather"),
    path("operate/reports/", mailings.mailings, name="mailings"),
    path("operate/reports/<int:mailing_id>/<int:part>/", mailings.print_part, name="print_reports"),
    path("operate/reports/<int:mailing_id>/table/", mailings.table, name="reports_csv"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<int:export_id>/file/", exports.download, name="download_export"),
    path("api/", login_not_required(RedirectView.as_view(pattern_name="v1:docs")), name="api"),
    path("api/v1/", include("energyminder.api.urls")),
    path("", include(audits.urls)),
    path("", include("trials.urls")),
    path("", include("modeling.urls")),
    path("", include(questions.urls)),
    path("", include("meters.urls")),
    path("", include("tariffs.urls")),
    path("", include("households.urls")),
]
if settings.DEMO:
    urlpatterns.append(path("demo/", demo.step_in, name="demo"))

websocket_urlpatterns = [
    *audits.urls.websocket_urlpatterns,
    *questions.urls.websocket_urlpatterns,
    path("ws/jobs/", status.JobsConsumer.as_asgi(), name="ws_jobs"),
]
