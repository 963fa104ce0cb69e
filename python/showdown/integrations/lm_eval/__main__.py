"""Prints the folder to give to `lm_eval --include_path`."""

from showdown.integrations.lm_eval import INCLUDE_PATH

if __name__ == "__main__":
    print(INCLUDE_PATH)
