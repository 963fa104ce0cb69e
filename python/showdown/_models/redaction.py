"""Gathers every secret of a seat, so that none is repeated in a message or a log."""

import os
import re
from contextlib import suppress

from showdown._base.providers import PROVIDERS, provider_of
from showdown._models.secrets import Redactor, split_body, url_secrets
from showdown._models.settings import ModelSettings


def redactor_for(settings: ModelSettings, *more_secrets: str) -> Redactor:
    """No key need be set and no server known, as in a batch that the user sends."""
    # A model with no provider in its name may have been sent to any of them.
    prefix = provider_of(settings.model)
    providers = [PROVIDERS[prefix]] if prefix else list(PROVIDERS.values())
    variables = [settings.api_key_var, *(provider.key_var for provider in providers)]
    secrets = [*more_secrets, *split_body(settings.extra_body)[1]]
    for header in settings.extra_headers.values():
        variables += re.findall(r"\$\{?(\w+)", header)
        secrets += os.path.expandvars(header).split()[-1:]  # what follows a word such as Bearer
    for url in (settings.base_url, *(_from_environment(each.url_var) for each in providers)):
        with suppress(ValueError):  # a URL that cannot be parsed is never asked
            secrets += url_secrets(url or "")
    return Redactor([*secrets, *map(_from_environment, variables)])


def _from_environment(variable: str | None) -> str:
    return os.environ.get(variable or "", "").strip()
