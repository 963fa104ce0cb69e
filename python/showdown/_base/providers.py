"""The providers that a model's name can start with."""

from typing import NamedTuple


class Provider(NamedTuple):
    base_url: str
    key_var: str
    needs_key: bool = True
    url_var: str | None = None


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", url_var="OPENAI_BASE_URL"),
    "anthropic": Provider("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Provider("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "openrouter": Provider("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "ollama": Provider("http://localhost:11434/v1", "OLLAMA_API_KEY", needs_key=False),
}


def provider_of(name: str) -> str | None:
    """The provider that a model's name starts with."""
    prefix, colon, _ = name.partition(":")
    return prefix if colon and prefix in PROVIDERS else None
