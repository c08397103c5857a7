"""The parts of the Elasticsearch client that are replaced, so that one client serves every server and logs no note."""

from typing import Any

from elastic_transport import HttpHeaders, Serializer, Urllib3HttpNode
from elastic_transport._node import NodeApiResponse

JSON = "application/json"


class PlainNode(Urllib3HttpNode):
    """Client 9 speaks media types that only Elasticsearch 9 accepts, and rejects replies from other products."""

    def perform_request(self, *arguments: Any, **options: Any) -> NodeApiResponse:
        options["headers"].update({"accept": JSON, "content-type": JSON})
        reply = super().perform_request(*arguments, **options)
        # The other headers go too: the client would print a Warning header, and those can quote a request.
        reply.meta.headers = HttpHeaders({"content-type": JSON, "x-elastic-product": "Elasticsearch"})
        return reply

    def _log_request(self, *_arguments: Any, **_options: Any) -> None:
        """The client's debug log would hold whole requests and replies."""


class RawJson(Serializer):
    """Leaves JSON as bytes, for msgspec to decode straight into typed records."""

    mimetype = JSON

    def dumps(self, data: bytes) -> bytes:
        return data

    def loads(self, data: bytes) -> bytes:
        return data
