"""One HTTP call through an aisuite provider. The only module that loads aisuite or an SDK."""

import json
from collections import deque
from importlib import import_module
from typing import Any, Protocol

import httpx2
from aisuite.provider import ProviderFactory

from gambit_pipeline.players.models.catalog import Dialect, provider_named
from gambit_pipeline.players.models.endpoint import Endpoint, withhold_account
from gambit_pipeline.players.models.faults import CallFailed, from_body
from gambit_pipeline.players.models.replies import read_anthropic, read_openai
from gambit_pipeline.players.models.request import options_of
from gambit_pipeline.players.models.types import Completion, FaultKind, ModelSettings

# Long, because a reply that we give up on is paid for and then bought again.
DEFAULT_TIMEOUT_S = 1800.0
_CONNECT_TIMEOUT_S = 10.0
# The SDKs insist on a key, and would otherwise take one from the environment.
_NO_KEY = "no-key"


class Wire(Protocol):
    def send(self, turns: list[dict[str, str]]) -> Completion: ...

    def close(self) -> None: ...


def open_wire(settings: ModelSettings, endpoint: Endpoint) -> Wire:
    other = provider_named(settings.provider).dialect is Dialect.OTHER
    return _ConvertedWire(settings, endpoint) if other else _SdkWire(settings, endpoint)


class _SdkWire:
    """Posts with the SDK client that aisuite's provider builds, and reads the JSON itself.

    aisuite's conversion drops much of what the record needs, and the SDK's typed transforms
    cost more CPU than the rest of the call.
    """

    def __init__(self, settings: ModelSettings, endpoint: Endpoint) -> None:
        provider = provider_named(settings.provider)
        self._anthropic = provider.dialect is Dialect.ANTHROPIC
        self._fields = {"model": settings.model, **options_of(settings, endpoint.address)}
        self._provider = ProviderFactory.create_provider(
            provider.adapter or settings.provider, {"api_key": endpoint.key or _NO_KEY}
        )
        # Set here and not in the config, since several adapters overwrite the address.
        self._sdk = self._provider.client
        if address := endpoint.address or provider.default_address:
            self._sdk.base_url = address
        self._own_account = settings.provider in ("openai", "anthropic") and not settings.base_url
        # The SDK's own class: Anthropic's keeps a silent connection alive through a long thought.
        self._http_client = import_module(provider.module).DefaultHttpxClient
        self._tls = httpx2.create_ssl_context()
        self._idle: deque[Any] = deque()

        timeout_s = settings.timeout_s or DEFAULT_TIMEOUT_S
        self._options: dict[str, Any] = {
            "max_retries": 0,
            "follow_redirects": False,
            "timeout": httpx2.Timeout(timeout_s, connect=min(timeout_s, _CONNECT_TIMEOUT_S)),
        }
        if not self._anthropic:
            self._options["security"] = {"bearer_auth": True}
        if endpoint.basic_auth:
            self._options["headers"] = {"Authorization": f"Basic {endpoint.basic_auth}"}
        elif settings.provider == "azure" and endpoint.key:
            self._options["headers"] = {"api-key": endpoint.key}
        if endpoint.query:
            self._options["params"] = dict(endpoint.query)

    def send(self, turns: list[dict[str, str]]) -> Completion:
        if not self._anthropic:
            return read_openai(self._post("/chat/completions", {"messages": turns}))
        system, messages = self._provider.converter.convert_request(turns)
        fields = {"messages": messages, "system": system} if system else {"messages": messages}
        return read_anthropic(self._post("/v1/messages", fields))

    def close(self) -> None:
        for sdk in (self._sdk, *self._idle):
            sdk.close()

    def _take_sdk(self) -> Any:
        """A copy of the client with a connection of its own, for one call at a time.

        A shared pool polls every idle socket under one lock on each call, and threads queue there.
        """
        try:
            return self._idle.pop()
        except IndexError:
            sdk = self._sdk.with_options(http_client=self._http_client(verify=self._tls))
        if not self._own_account:
            withhold_account(sdk)
        return sdk

    def _post(self, path: str, fields: dict[str, Any]) -> dict[str, Any]:
        sdk = self._take_sdk()
        try:
            response = sdk.post(
                path,
                cast_to=httpx2.Response,
                body=self._fields | fields,
                options=dict(self._options),
            )
        finally:
            self._idle.append(sdk)
        # A token cut in the middle of a character must not cost the whole reply.
        text = response.content.decode("utf-8-sig", "replace")
        try:
            body = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            message = f"The reply is not a JSON object: {text}"
            raise CallFailed(FaultKind.BAD_BODY, message, maybe_billed=True)
        if body.get("error"):
            raise from_body(body["error"], response.headers)
        return body


class _ConvertedWire:
    """A provider with a protocol of its own, called and converted by aisuite."""

    def __init__(self, settings: ModelSettings, endpoint: Endpoint) -> None:
        self._provider = ProviderFactory.create_provider(
            settings.provider, {"api_key": endpoint.key} if endpoint.key else {}
        )
        self._model = settings.model
        self._options = options_of(settings, endpoint.address)

    def send(self, turns: list[dict[str, str]]) -> Completion:
        response = self._provider.chat_completions_create(self._model, turns, **self._options)
        return read_openai(json.loads(json.dumps(response, default=vars)))

    def close(self) -> None:
        """aisuite offers no way to close these."""
