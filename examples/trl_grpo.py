"""Trains a small model on Hold'em flops and rivers: supervised steps first, then GRPO.

    pip install ".[trl]"
    python examples/trl_grpo.py

The defaults suit a CPU, and show that the parts fit. They are too few steps to teach poker.
"""

import argparse
from pathlib import Path

import torch
from datasets import Dataset, load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from showdown.datasets import Recipe
from showdown.integrations.trl import ev_reward, format_reward

# The built-in prompt states every rule in about 4,000 characters, which is slow on a CPU.
SHORT_PROMPT = (
    "Play this hold'em hand against the house. Reply with JSON only: "
    '{"action_type": one of legal_actions, "table_message": "", "rationale": a few words}'
)


def training_rows(path: Path, *, seed: int, supervised: bool) -> Dataset:
    recipe = Recipe(
        "holdem",
        seed=seed,
        system_prompt=SHORT_PROMPT,
        stages=["flop", "river"],
        split="train",
        supervised=supervised,
    )
    recipe.write(path, 500)
    return load_dataset("parquet", data_files=str(path), split="train")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--sft-steps", type=int, default=12)
    parser.add_argument("--grpo-steps", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path("runs/trl"))
    arguments = parser.parse_args()

    model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    shared = {
        "output_dir": str(arguments.out),
        "use_cpu": not torch.cuda.is_available(),
        "bf16": False,
        "gradient_checkpointing": False,
        "logging_steps": 1,
        "save_strategy": "no",
        "report_to": "none",
    }

    # GRPO learns from differences within a group, so the model must first write legal replies.
    if arguments.sft_steps:
        rows = training_rows(arguments.out / "supervised.parquet", seed=0, supervised=True)
        pairs = rows.map(
            lambda row: {"prompt": row["messages"][:-1], "completion": row["messages"][-1:]},
            remove_columns=rows.column_names,
        )
        config = SFTConfig(
            max_steps=arguments.sft_steps,
            per_device_train_batch_size=2,
            learning_rate=3e-4,
            **shared,
        )
        SFTTrainer(model, config, train_dataset=pairs, processing_class=tokenizer).train()

    rows = training_rows(arguments.out / "prompts.parquet", seed=1, supervised=False)
    trainer = GRPOTrainer(
        model,
        reward_funcs=[ev_reward, format_reward],
        train_dataset=rows.rename_column("messages", "prompt"),
        processing_class=tokenizer,
        args=GRPOConfig(
            max_steps=arguments.grpo_steps,
            per_device_train_batch_size=4,
            num_generations=4,
            max_completion_length=64,
            reward_weights=[1.0, 0.1],
            learning_rate=1e-5,
            **shared,
        ),
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
