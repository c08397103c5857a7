import traceback

import pytest

from es_smoke import Settings
from es_smoke.errors import UsageError


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_refused_in_one_line_without_its_secrets(save, encoding):
    secret = "café-2718"
    save(".env", f"ES_SMOKE_USERNAME=me\r\nES_SMOKE_PASSWORD={secret}\r\n".encode(encoding))
    with pytest.raises(UsageError, match=r"^.*\.env is not in UTF-8\. Save it as UTF-8.*$") as raised:
        Settings()
    assert secret not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("allow_http", "TRUE", True),
        ("allow_http", "1", True),
        ("allow_http", "Yes", True),
        ("allow_http", "off", False),
        ("timeout", "2.5 ", 2.5),
        ("timeout", "30", 30),
        ("retries", "0", 0),
        ("username", "", None),
        ("cloud_id", "null", "null"),
    ],
)
def test_a_variable_is_read_as_people_type_it(monkeypatch, name, typed, value):
    monkeypatch.setenv(f"ES_SMOKE_{name.upper()}", typed)
    assert getattr(Settings(), name) == value


@pytest.mark.parametrize(
    "values", [{"timeout": "inf"}, {"timeout": "nan"}, {"max_requests": 0}, {"allow_http": "maybe"}, {"home": None}]
)
def test_a_value_out_of_range_is_refused(values):
    with pytest.raises(UsageError, match=f"^ES_SMOKE_{next(iter(values)).upper()}: "):
        Settings(**values)
