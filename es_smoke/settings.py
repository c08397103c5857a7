"""Settings: an argument beats ES_SMOKE_* in the environment, which beats a .env file."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Where the training index lives, and how to reach it."""

    model_config = SettingsConfigDict(
        env_prefix="ES_SMOKE_", env_file=".env", env_ignore_empty=True, extra="ignore", hide_input_in_errors=True
    )

    url: str | None = None
    cloud_id: str | None = None
    api_key: SecretStr | None = None
    username: str | None = None
    password: SecretStr | None = None
    index: str = "es-smoke"
    home: Path = Field(default_factory=lambda: user_data_path("es-smoke"))

    @property
    def uses_cluster(self) -> bool:
        return bool(self.url or self.cloud_id)
