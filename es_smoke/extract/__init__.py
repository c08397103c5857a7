"""Text → statements → terms. Nothing here picks a label."""

from es_smoke.version import MethodName


def fingerprint(method: MethodName) -> str:
    """Identifies the code and vocabulary that make this method's terms."""
    return method
