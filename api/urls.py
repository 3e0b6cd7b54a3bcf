from django.urls import path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView

from api import views

app_name = "api"
urlpatterns = [
    path("validate/", views.ValidateView.as_view(), name="validate"),
    path("search/", views.SearchView.as_view(), name="search"),
    path("conventions/", views.ConventionListView.as_view(), name="conventions"),
    path("conventions/<slug:id>/", views.ConventionView.as_view(), name="convention"),
    path("disputes/", views.DisputeListView.as_view(), name="disputes"),
    path("disputes/<slug:id>/", views.DisputeView.as_view(), name="dispute"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    # drf-spectacular's own page has inline script and style, which the content security policy forbids.
    path("docs/", TemplateView.as_view(template_name="api/docs.html"), name="docs"),
]
