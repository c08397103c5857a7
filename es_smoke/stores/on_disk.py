"""The built-in engine's versions: numbered JSON files in one folder, of which the highest is live."""

import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import msgspec

from es_smoke import training
from es_smoke.errors import EngineError
from es_smoke.extract import fingerprint
from es_smoke.formats.private_files import private_file
from es_smoke.search.builtin import BuiltinEngine
from es_smoke.search.interface import Engine
from es_smoke.search.version import FORMAT, KEPT_VERSIONS, Version


class DiskStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def open(self) -> Engine:
        paths = self._paths()
        if not paths:
            return BuiltinEngine(training.starter_version(), "starter set")
        version = self._read(paths[-1])
        if version.manifest.fingerprint != fingerprint(version.manifest.method):
            version = training.rebuild(version)
        return BuiltinEngine(version, paths[-1].stem)

    def load(self) -> Version:
        paths = self._paths()
        return self._read(paths[-1]) if paths else training.starter_version()

    def publish(self, version: Version) -> Engine:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        number = max([time.time_ns() // 1000, *(_number(path) + 1 for path in self._paths())])
        path = self._folder / f"version-{number}.json"
        with private_file(path) as file:
            file.write(msgspec.json.encode(version))
        for old in self._paths()[:-KEPT_VERSIONS]:
            old.unlink(missing_ok=True)
        return BuiltinEngine(version, path.stem)

    def rollback(self) -> Engine:
        paths = self._paths()
        if not paths:
            raise EngineError("The starter set is live, and there is no earlier version to go back to.")
        paths[-1].rename(self._folder / "rolled-back.json")
        return self.open()

    def scratch(self, version: Version) -> AbstractContextManager[Engine]:
        return nullcontext(BuiltinEngine(version))

    def close(self) -> None:
        pass

    def _paths(self) -> list[Path]:
        return sorted((path for path in self._folder.glob("version-*.json") if _number(path)), key=_number)

    @staticmethod
    def _read(path: Path) -> Version:
        try:
            version = msgspec.json.decode(path.read_bytes(), type=Version)
        except msgspec.DecodeError:
            version = None
        if version is None or version.manifest.format > FORMAT:
            raise EngineError(f"{path} is damaged or from a later release. Upgrade, or run `es-smoke index` again.")
        return version


def _number(path: Path) -> int:
    digits = path.stem.removeprefix("version-")
    return int(digits) if digits.isdecimal() else 0
