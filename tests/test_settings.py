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
