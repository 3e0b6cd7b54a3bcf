from django.contrib.sessions.models import Session
from django.utils import timezone

from jobs import retention

retention.register(retention.Policy("sessions", lambda: Session.objects.filter(expire_date__lt=timezone.now())))
