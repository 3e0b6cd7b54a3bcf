from tests.conventions.fixtures import catalogue, fresh_rate_limit  # noqa: F401
from tests.drafts.fixtures import api_as, author, draft, no_unsaved_counts, person  # noqa: F401
