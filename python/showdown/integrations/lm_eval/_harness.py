"""The task's class. It keeps the harness from cutting prompts and replies, which it does unasked.

A back end that counts tokens keeps only the last `max_length - max_gen_toks` of a prompt.
"""

# The harness is installed only in its own environment.
# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from lm_eval.api.model import LM, CachingLM
from lm_eval.api.task import ConfigurableTask
from lm_eval.models.api_models import TemplateAPI
from lm_eval.models.openai_completions import LocalChatCompletion

from showdown._base.errors import InputError

# The harness's names for a reply's limit, in its order of priority.
_LIMITS = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")
# Less is too little to think in. It is also all that many back ends assume for prompt and reply.
_LEAST_ROOM = 2048
# Back ends add a token or two to a prompt, such as the one that begins a text.
_SPECIAL_TOKENS = 4


class Exam(ConfigurableTask):  # type: ignore[misc]
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(config={name: value for name, value in config.items() if name != "class"})

    def build_all_requests(self, **arguments: Any) -> None:
        # The harness's cache would hand one game's or seed's questions to another.
        super().build_all_requests(**arguments | {"cache_requests": False})
        # The harness does not tell a task which model it is for, but the caller holds it.
        held = sys._getframe(1).f_locals.values()
        model = next((each for each in held if isinstance(each, LM | CachingLM)), None)
        if model is None:  # the prompts are only being written out
            return
        settings = dict(self.config.generation_kwargs)
        if (limit := self.config.metadata.get("max_gen_toks")) and settings.keys().isdisjoint(
            _LIMITS
        ):
            settings["max_gen_toks"] = limit  # from --model_args
        prompts = [request.args[0] for request in self.instances]
        settings = _fitted(settings, model.lm if isinstance(model, CachingLM) else model, prompts)
        self.config.generation_kwargs = settings
        for request, prompt in zip(self.instances, prompts, strict=True):
            request.arguments = (prompt, dict(settings))

    def apply_filters(self) -> Any:
        empty = sum(not (request.resps[0] or "").strip() for request in self.instances)
        if 2 * empty > len(self.instances):
            raise InputError(
                f"{empty:,} of {len(self.instances):,} replies were empty, so a score would not be "
                "the model's. A token limit may have ended them while it thought, or the server "
                "may put answers in another field. `showdown run --exam` can tell which"
            )
        return super().apply_filters()


def _fitted(settings: dict[str, Any], model: Any, prompts: Sequence[Any]) -> dict[str, Any]:
    """`settings`, with the user's limit on a reply or else the widest that cuts no prompt."""
    limit = next((settings[name] for name in _LIMITS if settings.get(name) is not None), None)
    is_api = isinstance(model, TemplateAPI)
    counts_tokens = model.tokenized_requests if is_api else getattr(model, "tokenizer", None)
    if not counts_tokens:
        if limit is None and not isinstance(model, LocalChatCompletion):
            raise InputError(
                f"{type(model).__name__} needs a limit on a reply's length, and its own would cut "
                "replies off. Give the most that the model allows: --gen_kwargs max_gen_toks=N"
            )
        # None is sent as null, which a chat server takes as no limit. Left out, it would be 256.
        return settings if "max_tokens" in settings else settings | {"max_gen_toks": limit}

    longest = max(len(model.tok_encode(prompt)) for prompt in prompts) + _SPECIAL_TOKENS
    room, wanted = model.max_length - longest, _LEAST_ROOM if limit is None else int(limit)
    if room < wanted:
        shorter = f", or allow shorter replies with --gen_kwargs max_gen_toks={room}"
        raise InputError(
            f"the longest prompt takes {longest:,} tokens and a reply needs {wanted:,}, but the "
            f"harness keeps only {model.max_length:,} and would cut off the rules. Give the "
            f"model's context length with --model_args max_length=N{shorter if room > 0 else ''}"
        )
    others = {name: value for name, value in settings.items() if name not in _LIMITS}
    return others | {"max_gen_toks": room if limit is None else wanted}
