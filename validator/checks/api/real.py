"""Which real API an entry of an API page documents, and how its declaration differs from that."""

from collections.abc import Collection, Iterator

from validator.document import Document
from validator.language import Text
from validator.pages.api import Entry
from validator.pages.defaults import canonical, stated_defaults
from validator.signatures.comparison import Difference, Fault, differences
from validator.signatures.model import Api

RECEIVERS = ("self", "cls", "ctx")


def named_entries(document: Document) -> Iterator[tuple[Entry, str | None]]:
    """Each entry with the full name of what it documents, where the page gives one."""
    owner = None
    for entry in document.api.entries:
        name = entry.signature.name if entry.signature else None
        if name and name.startswith("paddle."):
            owner = name if entry.directive and not (owner and name.startswith(f"{owner}.")) else owner
            yield entry, name
        else:
            yield entry, f"{owner}.{name}" if owner and name and "." not in name else None


def real_entries(document: Document) -> Iterator[tuple[Entry, Api]]:
    for entry, name in named_entries(document):
        if name and (api := document.real_api(name)):
            yield entry, api


def is_unknown_member(document: Document, name: str) -> bool:
    """Whether a known class has no such member on record: it may be new, removed, or written in C++."""
    owner = document.real_api(name.rpartition(".")[0])
    return owner is not None and owner.kind == "class" and not document.real_api(name)


def unless_removed(document: Document, name: str, message: Text) -> Text:
    """Advice on an API that is not on record, which is sound if the API is new and not if it is gone."""
    if name.startswith("paddle.xxx") or document.real_api(name):
        return message
    return Text(
        f"{message.zh}签名索引中没有这个 API：如果它不是新增的，而是已被移除，请改为删除它的文档。",
        f"{message.en} The signature index lacks this API: if it is not new but removed, delete its documentation "
        "instead.",
    )


def source_hints(document: Document) -> dict[int, str]:
    """The type hint that Paddle's source gives each declared parameter, by the offset of its declaration."""
    hints = {}
    for entry, api in real_entries(document) if document.surroundings.paddle_source else ():
        if api.release is None and len(api.calls) == 1:
            declared = entry.declared
            for one in api.calls[0]:
                if one.annotation and one.name in declared:
                    hints[declared[one.name].start] = one.annotation
    return hints


def against_real(entry: Entry, api: Api) -> list[Difference]:
    written = entry.signature.parameters if entry.signature else None
    if written is None:
        return []
    listed = dict.fromkeys(name for item in entry.items for name in item.names)
    # What the list describes is no newer than the page, and `name` seldom is.
    expected = {*listed, "name"} if entry.directive and listed else set(listed)
    found = differences(written, api, expected)
    if found and api.kind != "function" and written:
        first = written[0]
        if first.name in RECEIVERS and all(one.name != first.name for call in api.calls for one in call):
            found = differences(written[1:], api, expected)
        elif api.name.startswith("paddle.Tensor.") and first.default is None:
            # A Tensor method's receiver has whatever name the function gives it.
            found = min(found, differences(written[1:], api, expected), key=len)
    found = [one for one in found if one.fault is not Fault.DEFAULT or _default_matters(one, entry, api)]
    return [one._replace(is_certain=True) if _list_agrees(one, listed) else one for one in found]


def _default_matters(difference: Difference, entry: Entry, api: Api) -> bool:
    written, real = difference.written, difference.real
    assert written and real
    # A later release often takes None for a default that the page spells out.
    if api.release and written.default is not None and real.default == "None":
        return False
    item = next((item for item in entry.items if written.name in item.names), None)
    # It also gives defaults to parameters that were required, so only the page's own word shows one to be left out.
    if api.release and written.default is None and not (item and any(one.value for one in stated_defaults(item))):
        return False
    # Where the item contradicts the declaration, the conventions on items report it.
    if not item or real.default is None:
        return True
    if written.default is None:
        return not item.is_marked_optional
    return all(canonical(stated.value) != canonical(real.default) for stated in stated_defaults(item))


def _list_agrees(difference: Difference, listed: Collection[str]) -> bool:
    """Whether the page's own list sides with the real API, which rules out another release as the cause."""
    if difference.fault is Fault.ORDER:
        return len(listed) > 1 and list(listed) == [one.name for one in difference.call if one.name in listed]
    if difference.fault is Fault.DEFAULT or not listed:
        return False
    written, real = difference.written, difference.real
    return (not written or written.name not in listed) and (not real or real.name in listed)
