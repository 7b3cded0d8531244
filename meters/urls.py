from django.urls import path

from meters import views

urlpatterns = [
    path("operate/meters/", views.meter_list, name="meters"),
    path("operate/meters/<int:meter_id>/", views.meter_detail, name="meter"),
    path("operate/meters/<int:meter_id>/code/", views.reissue_code, name="reissue_code"),
    path("operate/links/<int:occupancy_id>/reopen/", views.reopen_occupancy, name="reopen_link"),
]
