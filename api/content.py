"""A request's draft as clean text."""

from api.errors import TooLarge, Unreadable
from conventions.wording import active_language
from validator.reading import MAX_BYTES, UnreadableError, clean


def read_content(content: str) -> str:
    try:
        return clean(content)
    except UnreadableError as error:
        refusal = TooLarge if len(content.encode(errors="replace")) > MAX_BYTES else Unreadable
        raise refusal(error.reason[active_language()]) from error
