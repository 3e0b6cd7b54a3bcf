"""Making two halves start alike: the same random inputs, and the same weights in their layers."""

import ast

from equivalence.names import Names, dotted_name, last_name
from equivalence.rewriting import calls_in, wrap

# Draws of one family are interchangeable; the others only with the same bounds.
_FAMILIES = {"rand": "rand", "rand_like": "rand", "randn": "randn", "randn_like": "randn", "standard_normal": "randn"}
_DRAWS = {*_FAMILIES, "randint", "randint_like", "randperm", "normal", "uniform"}
_SEEDS = ("torch.manual_seed", "torch.random.manual_seed", "paddle.seed")


def drop_seeding(tree: ast.Module) -> None:
    """Equal seeds give different streams, and would make a random result look fixed."""
    for at, statement in enumerate(tree.body[:-1]):
        match statement:
            case ast.Expr(ast.Call(function)) if dotted_name(function) in _SEEDS:
                tree.body[at] = ast.copy_location(ast.Pass(), statement)


def share_draws(torch: ast.Module, paddle: ast.Module, api: str) -> None:
    """Random numbers that only make an input are the same in both halves, if each draw has its like in the other.

    Otherwise they stay random, as do those under test, and the results are compared by distribution.
    """
    ours = {call: name for call, name in _input_draws(torch, "torch").items() if last_name(call.func) != api}
    theirs = _input_draws(paddle, "paddle")
    numbers: dict[ast.Call, int] = {}
    for number, (call, name) in enumerate(ours.items()):
        free = [one for one in theirs if one not in numbers]
        alike = [one for one in free if name and theirs[one] == name] or [
            one for one in free if _family(one) == _family(call)
        ]
        if not alike:
            return
        numbers[call] = numbers[alike[0]] = number
    for tree in (torch, paddle):
        wrap(tree, numbers.__contains__, lambda call: f"same_draw({numbers[call]})")


def _input_draws(tree: ast.Module, framework: str) -> dict[ast.Call, str]:
    """Those that the code goes on to use, each with the name that it is assigned to, if any."""
    unread, draws = Names(tree).unread, {f"{framework}.{name}" for name in _DRAWS}
    targets = {
        statement.value: last_name(statement.targets[0]) if isinstance(statement, ast.Assign) else None
        for statement in tree.body
        if isinstance(statement, ast.Assign | ast.Expr)
    }
    found = {call: targets.get(call, "") for call in calls_in(tree) if dotted_name(call.func) in draws}
    return {call: name for call, name in found.items() if name is not None and name not in unread}


def _family(call: ast.Call) -> object:
    name = last_name(call.func)
    constants = sorted(repr(node.value) for node in ast.walk(call) if isinstance(node, ast.Constant))
    return _FAMILIES.get(name) or (name, constants)


def share_weights(tree: ast.Module, *, keeps_initial_values: bool) -> None:
    """The frameworks initialise layers differently, so whatever may be a new layer gets the same weights."""
    classes = {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
    imported = {alias.asname or alias.name for alias in ast.walk(tree) if isinstance(alias, ast.alias)}

    def builds_layer(call: ast.Call) -> bool:
        *path, name = dotted_name(call.func).split(".")
        is_class = name.lstrip("_")[:1].isupper()
        return is_class and ("nn" in path and "initializer" not in path if path else name in classes | imported)

    def wrapper(call: ast.Call) -> str:
        kept = _initialised(call) if keeps_initial_values else []
        return f"same_weights(but={kept})" if kept else "same_weights()"

    wrap(tree, builds_layer, wrapper)


def _initialised(call: ast.Call) -> list[str]:
    """The parameters whose first values the call spells out."""
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    named = [name for name in ("weight", "bias") if isinstance(given.get(f"{name}_attr"), ast.Call | ast.Name)]
    return ["weight"] if "init" in given else named
