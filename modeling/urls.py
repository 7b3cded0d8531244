from django.urls import path

from modeling import views

urlpatterns = [path("models/", views.fits, name="fits")]
