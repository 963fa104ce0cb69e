"""Answers an exported batch file with a Hugging Face model, in this process and with no server.

    pip install torch transformers
    RUN="holdem --exam -n 20 -m HuggingFaceTB/SmolLM2-135M-Instruct --structured-output"
    showdown run $RUN --export requests.jsonl
    python examples/answer_batch.py requests.jsonl results.jsonl
    showdown run $RUN --replies results.jsonl

It decodes greedily. With --structured-output the model can write only an object with a legal
action, since a small model seldom keeps the format unaided. The other fields count as missing.
"""

import json
import sys
from functools import cache
from pathlib import Path

from transformers import AutoModelForCausalLM, AutoTokenizer


@cache
def load(name):
    return AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(
        name, dtype="float32"
    )


def complete(body):
    """A Chat Completions response to a request's body."""
    tokenizer, model = load(body["model"])
    prompt = tokenizer.apply_chat_template(
        body["messages"], add_generation_prompt=True, tokenize=False
    )
    inputs = tokenizer(prompt, add_special_tokens=False, return_tensors="pt")
    sent, limit = inputs.input_ids.shape[1], body.get("max_tokens", 200)
    allowed = only(legal_replies(body), tokenizer, sent) if "response_format" in body else None
    output = model.generate(
        **inputs, max_new_tokens=limit, do_sample=False, prefix_allowed_tokens_fn=allowed
    )[0, sent:]
    message = {"role": "assistant", "content": tokenizer.decode(output, skip_special_tokens=True)}
    return {
        "choices": [
            {"message": message, "finish_reason": "length" if len(output) == limit else "stop"}
        ],
        "usage": {"prompt_tokens": sent, "completion_tokens": len(output)},
    }


def legal_replies(body):
    """An object with each legal action, which is the schema's first field, and nothing else."""
    fields = body["response_format"]["json_schema"]["schema"]["properties"]
    name, action = next(iter(fields.items()))
    return [json.dumps({name: legal}) for legal in action["enum"]]


def only(replies, tokenizer, start):
    """Allows a token only if it continues one of `replies`."""
    paths = [
        [*tokenizer.encode(r, add_special_tokens=False), tokenizer.eos_token_id] for r in replies
    ]

    def allowed(_row, tokens):
        written = tokens[start:].tolist()
        return [path[len(written)] for path in paths if path[: len(written)] == written]

    return allowed


if __name__ == "__main__":
    requests, results = map(Path, sys.argv[1:])
    with results.open("w") as file:
        for line in requests.read_text().splitlines():
            request = json.loads(line)
            response = {"status_code": 200, "body": complete(request["body"])}
            row = {"custom_id": request["custom_id"], "response": response, "error": None}
            print(json.dumps(row), file=file, flush=True)
