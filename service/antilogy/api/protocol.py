"""uvicorn's HTTP protocol on httptools, which by itself would hold headers of any size."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_MOST_HEADER_BYTES = 2**16


class HttpProtocol(HttpToolsProtocol):
    _unparsed_bytes = 0
    """Those that have come since the parser last passed on a request or a piece of its body."""

    def data_received(self, data: bytes) -> None:
        if self._unparsed_bytes > _MOST_HEADER_BYTES:
            self.send_400_response("The request's headers are too large.")
        else:
            self._unparsed_bytes += len(data)
            super().data_received(data)

    def on_headers_complete(self) -> None:
        self._unparsed_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed_bytes = 0
        super().on_body(body)
