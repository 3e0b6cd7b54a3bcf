import json

import pytest

from reviews.sources import json_stream


@pytest.mark.parametrize(("opening", "between", "closing"), [("", "\n", "\n"), ("[\n", ",\n", "]")])
def test_a_bad_record_does_not_cost_all_that_was_read_before_it(monkeypatch, opening, between, closing):
    counted = []

    class Counting(json.JSONDecoder):
        def raw_decode(self, text, at):
            try:
                return super().raw_decode(text, at)
            except json.JSONDecodeError as error:
                counted.append(error.pos)
                raise

    monkeypatch.setattr(json_stream, "_DECODER", Counting())
    records = [f'{{"id": {number if number % 2 else "?"}, "body": "{"a" * 200}"}}' for number in range(1, 4002)]
    values = list(json_stream.values(iter([opening + between.join(records) + closing])))
    first_line = opening.count("\n") + 1
    assert [value.line for value in values] == list(range(first_line, first_line + len(records)))
    assert [value.data["id"] for value in values if not value.fault] == list(range(1, 4002, 2))
    assert max(counted) < 50_000
