"""What reviewers decided. `log` keeps the `events`, `effects` applies them, and `concerns` brings them back."""

from es_smoke.jobs.decisions.corrections import Corrections

__all__ = ["Corrections"]
