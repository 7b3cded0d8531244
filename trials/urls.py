from django.urls import path

from trials.views import analyst, household

urlpatterns = [
    path("trials/", analyst.trials, name="trials"),
    path("trials/new/", analyst.design, name="new_trial"),
    path("trials/<int:trial_id>/", analyst.trial, name="trial"),
    path("trials/<int:trial_id>/edit/", analyst.design, name="edit_trial"),
    path("trials/<int:trial_id>/act/", analyst.act, name="act_on_trial"),
    path("messages/", household.my_trials, name="my_trials"),
    path("messages/<int:delivery_id>/done/", household.say_done, name="say_done"),
    path("messages/leave/<int:trial_id>/", household.leave, name="leave_trial"),
]
