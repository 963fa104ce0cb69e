"""Lists what users' programs can depend on: names, members, parameters, commands and flags.

After adding something public on purpose, run this file to add it to tests/data/public_names.txt:

    .venv/bin/python tests/support/public_names.py

In the list, `f(0:hole)` is a parameter that can be passed by place, and `f(ruleset=)` is one that
can only be passed by name.
"""

import ast
import dis
import inspect
import pkgutil
import typing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import typer

import showdown
from showdown import games
from showdown._cli import make_app

LIST = Path(__file__).parents[1] / "data" / "public_names.txt"
# These import only where their framework is installed, so tests/frameworks checks their members.
NEED_A_FRAMEWORK = {"showdown.integrations.inspect", "showdown.integrations.verifiers"}
VERIFIERS_CLASSES = {"showdown.poker.PokerJSONParser"}


def listed_names():
    return set(LIST.read_text("utf-8").splitlines())


def public_names():
    return {*_module_names("showdown"), *_command_names(), *_game_names()}


def _module_names(name):
    yield name
    if name in NEED_A_FRAMEWORK:
        yield from (f"{name}.{member}" for member in _all_without_importing(name))
        return
    module = import_module(name)
    for member in getattr(module, "__all__", ()):
        if f"{name}.{member}" not in VERIFIERS_CLASSES:
            yield from _names_of(f"{name}.{member}", getattr(module, member))
    for child in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if not child.name.startswith("_"):
            yield from _module_names(f"{name}.{child.name}")


def _all_without_importing(name):
    source = ast.parse(Path(find_spec(name).origin).read_text("utf-8"))
    [names] = [line.value for line in source.body if ast.unparse(line).startswith("__all__ = ")]
    return ast.literal_eval(names)


def _names_of(name, value):
    yield name
    if inspect.isclass(value) and _is_ours(value):
        yield from _class_names(name, value)
    elif inspect.isroutine(value):
        yield from _parameters(name, value)


def _is_ours(cls):
    return cls.__module__.partition(".")[0] == showdown.__name__


def _class_names(name, cls):
    members = set()
    for ancestor in filter(_is_ours, cls.__mro__):
        members |= {*vars(ancestor), *inspect.get_annotations(ancestor), *_set_by_init(ancestor)}
    for member in members - {"model_config"}:
        if not member.startswith("_"):
            yield from _names_of(f"{name}.{member}", getattr(cls, member, None))
    if not typing.is_typeddict(cls) and not hasattr(cls, "model_fields"):
        constructor = cls.__init__ if inspect.isfunction(cls.__init__) else cls.__new__
        yield from _parameters(name, constructor)


def _set_by_init(cls):
    init = vars(cls).get("__init__")
    steps = dis.get_instructions(init) if inspect.isfunction(init) else ()
    return {step.argval for step in steps if step.opname == "STORE_ATTR"}


def _parameters(name, function):
    if not inspect.isfunction(inspect.unwrap(getattr(function, "__func__", function))):
        return  # built in, with no signature of ours
    parameters = inspect.signature(function).parameters
    given = [each for each in parameters.values() if each.name not in ("self", "cls", "_cls")]
    for place, parameter in enumerate(given):
        match parameter.kind:
            case parameter.KEYWORD_ONLY:
                yield f"{name}({parameter.name}=)"
            case parameter.VAR_KEYWORD:
                yield from (f"{name}({keyword})" for keyword in _keywords(function, parameter))
            case parameter.VAR_POSITIONAL:
                yield f"{name}(*)"
            case _:
                yield f"{name}({place}:{parameter.name})"


def _keywords(function, parameter):
    """What `**parameter` takes: the keys of an `Unpack[TypedDict]`, or anything."""
    if not str(parameter.annotation).startswith("Unpack["):
        return ["**"]
    [keys] = typing.get_args(eval(parameter.annotation, inspect.unwrap(function).__globals__))
    return [f"{key}=" for key in keys.__annotations__]


def _command_names():
    group = typer.main.get_command(make_app())
    commands = {f"showdown {name}": command for name, command in group.commands.items()}
    for name, command in {"showdown": group, **commands}.items():
        yield f"$ {name}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"$ {name} ARGUMENT{place}" for place in range(1, len(arguments) + 1))
        for option in command.params:
            if option not in arguments:
                yield from (f"$ {name} {flag}" for flag in (*option.opts, *option.secondary_opts))


def _game_names():
    for name in games.names():
        game = games.make(name)
        if _is_ours(type(game)):
            yield from (f"game {name} option {option}" for option in game.options_type.model_fields)
            yield from (f"game {name} bot:{bot}" for bot in game.bots)


if __name__ == "__main__":
    listed = listed_names()
    new = public_names() - listed
    LIST.write_text("".join(f"{name}\n" for name in sorted(listed | new)), "utf-8")
    print(*sorted(new), f"{len(new)} added", sep="\n")
