"""What a release promises, as JSON: its names, signatures, flags, problems and numbers.

To pin a release: python tests/public.py > tests/compat/VERSION/public.json
"""

import hashlib
import inspect
import json

from problem_sets import SOLUTIONS, cells

import msvm_edu
from msvm_edu import _cli
from msvm_edu._classroom.numbers import RECIPES, as_code, draw

RESULTS = {"Dataset", "Minimizers", "Polyhedron", "Region"}  # with private constructors
SEEDS = [*range(30), 2027, 10**15 - 1]


def signatures():
    """The parameters of each public name, written as in a `def`; None for an attribute."""
    found = {}
    for name, thing in _exported(msvm_edu, ""):
        found[name] = None if thing.__name__ in RESULTS else _parameters(thing)
        if inspect.isclass(thing):
            found |= {f"{name}.{part}": value for part, value in _members(thing)}
    return found


def commands():
    """Each command's positional arguments in order, and its flags; "!" marks a required one."""
    (subparsers,) = _cli._parser()._subparsers._group_actions
    return {
        name: [
            word + "!" * (action.required and action.nargs != "*")
            for action in command._actions
            for word in action.option_strings or [action.metavar]
        ]
        for name, command in subparsers.choices.items()
    }


def problems():
    """The ids of the cells that hold answers or checks, with their points."""
    flags = [cell.metadata.nbgrader for path in SOLUTIONS for cell in cells(path).values()]
    return {f.grade_id: f.get("points", 0) for f in flags if f.solution or f.grade}


def numbers():
    """A digest of the numbers that the seeds give to each problem."""
    digests = {}
    for problem in sorted(RECIPES):
        drawn = [(k, as_code(x)) for seed in SEEDS for k, x in draw(problem, seed)[0].items()]
        digests[problem] = hashlib.sha256(json.dumps(drawn).encode()).hexdigest()[:16]
    return digests


def _exported(module, prefix):
    for name in module.__all__:
        if inspect.ismodule(thing := getattr(module, name)):
            yield from _exported(thing, f"{name}.")
        else:
            yield prefix + name, thing


def _members(kind):
    fields = getattr(kind, "__dataclass_fields__", ())
    yield from ((name, None) for name in fields if not name.startswith("_"))
    for base in (base for base in kind.__mro__ if base.__module__.startswith("msvm_edu")):
        for name in vars(base).keys() - {*fields}:
            if name == "__call__" or not (name.startswith("_") or name.endswith("_request")):
                member = getattr(kind, name)
                yield name, _parameters(member) if inspect.isfunction(member) else None


def _parameters(function):
    bare = [
        p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare))


if __name__ == "__main__":
    release = {part.__name__: part() for part in (signatures, commands, problems, numbers)}
    print(json.dumps(release, indent=1, sort_keys=True))
