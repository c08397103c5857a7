"""Files for the browser to save."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path

from flask import send_file
from werkzeug import Response


def download(name: str, write: Callable[[Path], None]) -> Response:
    with tempfile.TemporaryDirectory() as folder:  # which is private
        path = Path(folder, name)
        write(path)
        return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=name)
