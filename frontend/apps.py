from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FrontendConfig(AppConfig):
    name = "frontend"
    # Its only models are those of accounts.
    verbose_name = _("Accounts")

    def ready(self) -> None:
        from frontend.accounts import counts
        from jobs.signals import swept

        swept.connect(counts.forget_expired)
