from django.contrib import admin
from django.urls import include, path

from api import token_views
from api.views import HealthView
from frontend.accounts import limits, signing_in
from precedent import errors
from precedent.metrics.view import metrics

urlpatterns = [
    path("healthz", HealthView.as_view(), name="health"),
    path("metrics", metrics, name="metrics"),
    path("api/v1/", include("api.urls")),
    path("accounts/tokens/", token_views.make, name="make-token"),
    path("accounts/tokens/<int:pk>/revoke/", token_views.revoke, name="revoke-token"),
    path("admin/login/", signing_in.admin_sign_in),
    # The theme's command palette is left out, and so is the view behind it.
    path("admin/search/", admin.site.admin_view(admin.site.catch_all_view), {"url": "search/"}),
    path("admin/", admin.site.urls),
    path("", include("frontend.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
# allauth's, for its own limits.
handler429 = limits.too_many
handler500 = errors.server_error
