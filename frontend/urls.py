from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from frontend import views

urlpatterns = [
    path("", views.home, name="home"),
    path("check/", views.check, name="check"),
    path("conventions/<slug:id>/", views.convention, name="convention"),
    path("disputes/", views.disputes, name="disputes"),
    path("disputes/<slug:id>/", views.dispute, name="dispute"),
    path("accounts/login/", LoginView.as_view(template_name="frontend/sign_in.html"), name="sign-in"),
    path("accounts/logout/", LogoutView.as_view(), name="sign-out"),
    path("setup/<slug:token>/", views.create_first_maintainer, name="first-maintainer"),
]
