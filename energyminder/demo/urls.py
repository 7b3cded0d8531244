from django.urls import path

from energyminder.demo import views

urlpatterns = [path("", views.step_in, name="demo")]
