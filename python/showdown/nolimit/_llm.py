"""Opponents that are set up in the `llm` library, with its plugins, aliases and stored keys."""

import os
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from showdown._base.errors import InputError
from showdown._base.providers import PROVIDERS, provider_of
from showdown.games import Message, ModelFunction, Reply, Usage

if TYPE_CHECKING:
    import llm


def llm_model(name: str) -> ModelFunction | None:
    """The model that `llm` knows by this name, if `llm` is installed and knows one."""
    if name.startswith("bot:") or find_spec("llm") is None:
        return None
    import llm

    known = llm.get_model_aliases()
    model = known.get(name) or known.get(_name_in_llm(name))
    if model is None:
        return None
    try:
        model.get_key()
    except llm.NeedsKeyException as error:
        raise InputError(f"opponent_models: {name}: {error}") from None
    return partial(_ask, model)


def _name_in_llm(name: str) -> str:
    """A name such as openai:gpt-4o-mini is left to `llm` only if it has no key or server here."""
    prefix = provider_of(name)
    if prefix is None:
        return name
    provider = PROVIDERS[prefix]
    is_set_up = os.environ.get(provider.key_var) or os.environ.get(provider.url_var or "")
    return name if is_set_up or not provider.needs_key else name.removeprefix(f"{prefix}:")


def _ask(model: "llm.Model", messages: list[Message]) -> Reply:
    system = messages[0]["content"] if len(messages) > 1 else None
    response = model.prompt(messages[-1]["content"], system=system, stream=False)
    text, tokens = response.text(), response.usage()
    if tokens.input is None or tokens.output is None:
        return Reply(text)
    return Reply(text, usage=Usage(input_tokens=tokens.input, output_tokens=tokens.output))
