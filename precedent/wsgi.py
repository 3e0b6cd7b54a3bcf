import os

from django.core.wsgi import get_wsgi_application

from precedent.environment import prepare_data_dir

os.environ["DJANGO_SETTINGS_MODULE"] = "precedent.settings"
prepare_data_dir()
application = get_wsgi_application()
