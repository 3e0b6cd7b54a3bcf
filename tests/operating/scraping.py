from prometheus_client.parser import text_string_to_metric_families

TOKEN = "for-the-scr4per-0nly-9f8e7d"
AS_SCRAPER = {"Authorization": f"Bearer {TOKEN}"}


def samples(text):
    """Each value, by its name without the prefix and then its labels' values in the order of their names."""
    return {
        (sample.name.removeprefix("precedent_"), *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
