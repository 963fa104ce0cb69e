"""Works out which server a model's name means, and with which key."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from showdown._base.errors import InputError
from showdown._base.providers import PROVIDERS, provider_of
from showdown._models.secrets import basic_credentials

API_PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/messages"}


class MissingKey(InputError):
    """A model needs a key, and its variable is not set."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where one model is asked."""

    model: str
    base_url: str = field(repr=False)
    key_var: str | None
    needs_key: bool

    @property
    def server(self) -> str:
        """The host and port."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2].lower()

    def url(self, api: str) -> str:
        """Where requests of this API go. The base URL may already end in the API's own path."""
        parts, own_path = urlsplit(self.base_url), API_PATHS[api]
        path = parts.path.rstrip("/").removesuffix(own_path)
        if api == "messages":  # Anthropic's SDKs take a base URL without the version
            path = f"{path.removesuffix('/v1')}/v1"
        return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path + own_path).geturl()

    def key(self) -> str | None:
        """Read the key from the environment, or say which variable lacks it."""
        key = os.environ.get(self.key_var or "", "").strip()
        if not key and self.needs_key:
            raise MissingKey(f"no API key for {self.model}: set {self.key_var}")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_var} holds characters that no API key has; set it again")
        return key or None

    def password_header(self) -> dict[str, str]:
        """The URL's user and password, if it has them, as Basic authentication."""
        parts = urlsplit(self.base_url)
        if parts.username is None:
            return {}
        if self.key():
            raise InputError(f"give a password in the URL or a key in {self.key_var}, not both")
        if ":" in unquote(parts.username):
            raise InputError("the user name in the base URL has a colon, which HTTP cannot send")
        return {"Authorization": f"Basic {basic_credentials(self.base_url)}"}


def find_endpoint(name: str, base_url: str | None = None, key_var: str | None = None) -> Endpoint:
    """Resolve a model's name. `base_url` and `key_var` override its provider's."""
    check_key_var(key_var)
    prefix = provider_of(name)
    if prefix is None:
        if base_url is None:
            prefixes = ", ".join(f"{known}:" for known in ("bot", *PROVIDERS))
            raise InputError(
                f"cannot tell where model {name!r} is: start its name with one of {prefixes} "
                "or give --base-url"
            )
        return Endpoint(name, checked_url(base_url), key_var, needs_key=key_var is not None)

    provider = PROVIDERS[prefix]
    own_server = base_url or url_from_environment(name)
    return Endpoint(
        server_name(name),
        checked_url(own_server or provider.base_url),
        key_var or provider.key_var,
        needs_key=key_var is not None or (provider.needs_key and not own_server),
    )


def check_key_var(key_var: str | None) -> None:
    """People paste the key here, so it must not be stored, and the message must not repeat it."""
    if key_var is not None and key_var not in os.environ and not re.fullmatch("[A-Z_]+", key_var):
        raise InputError("--api-key-var takes the name of a variable that is set, not a key")


def url_from_environment(name: str) -> str | None:
    """The server that a variable such as OPENAI_BASE_URL puts in place of the model's provider."""
    prefix = provider_of(name)
    return (prefix and os.environ.get(PROVIDERS[prefix].url_var or "")) or None


def server_name(name: str) -> str:
    """A model's name as its server knows it, which is without the provider's prefix."""
    model = name.partition(":")[2] if provider_of(name) else name
    if not model:
        raise InputError(f"model {name!r} has no name after its provider")
    return model


def checked_url(url: str) -> str:
    """Refuse a URL that cannot be asked, without repeating it: it may hold a key."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("the base URL must look like http://127.0.0.1:8080/v1")
    return url
