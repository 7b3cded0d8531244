"""The URLs of the utility's sign-in. A closed study still takes those named `account_…`."""

from django.urls import path

from energyminder.sign_in import views

urlpatterns = [
    path("account/utility/", views.start, name="account_utility"),
    path("account/utility/callback/", views.callback, name="account_utility_callback"),
    path("account/utility/join/", views.signup, name="socialaccount_signup"),
    path("account/utility/confirm/", views.confirm, name="account_utility_confirm"),
    path("account/utility/disconnect/", views.disconnect, name="account_utility_disconnect"),
    path("meter/utility/", views.link_meter, name="utility_meter"),
]
