"""Every REPL's variables: where they begin, and how they get into a checkpoint and out of it."""

import dataclasses
import inspect
import os
from collections.abc import Iterator, Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any

from repl_plan.kernel.guest import checkpoints, values
from repl_plan.kernel.guest.cells import Namespace
from repl_plan.kernel.guest.checkpoints import Place
from repl_plan.kernel.guest.inputs import Inputs, load_inputs
from repl_plan.kernel.guest.process_state import ProcessState
from repl_plan.kernel.guest.tracebacks import summary
from repl_plan.kernel.protocol import MAIN, Bound, Failed

_INPUTS, _DELETED, _PROCESS = "(inputs)", "(deleted inputs)", "(process)"
"""The scopes that are no REPL's."""


class Namespaces(dict[str, Namespace]):
    """By the REPL's path. Each is made on first use."""

    def __init__(self, given_names: dict[str, Any], inputs: dict[str, Any]) -> None:
        self._given_names = given_names
        self._inputs = inputs
        self._texts: dict[object, str | bytes] = {}
        """The inputs that cannot change. Every kernel of the run is given them, so no checkpoint repeats them."""
        self._bindings = 0
        self._tried: tuple[bytes, Inputs] | None = None
        self._process = ProcessState()

    def __missing__(self, repl: str) -> Namespace:
        return self.setdefault(repl, Namespace(repl, self._given_names))

    def bind(self, pickled: memoryview, is_trial: bool) -> Bound | Failed:
        loaded = self._tried[1] if self._tried and self._tried[0] == pickled else load_inputs(pickled)
        if isinstance(loaded, Failed):
            return loaded
        if is_trial:
            self._tried = bytes(pickled), loaded
            return loaded.told
        if self._tried and self._tried[1] is loaded:
            self._tried = None
        inputs = loaded.values
        self._bindings += 1
        self._inputs |= inputs
        self._variables(MAIN).update(inputs)
        self._texts |= {(self._bindings, name): each for name, each in inputs.items() if type(each) in (str, bytes)}
        return loaded.told

    def previews(self, repl: str) -> dict[str, str]:
        return {name: _preview(value) for name, value in self._own(self._variables(repl)) if name[:1] != "_"}

    def save(self, repls: Sequence[str]) -> tuple[list[bytes], dict[str, str]]:
        scopes = {repl: dict(self._own(self._variables(repl))) for repl in repls}
        scopes[_DELETED] = dict.fromkeys(self._inputs.keys() - self._variables(MAIN).keys())
        scopes |= {_INPUTS: self._inputs, _PROCESS: self._process.capture(self[MAIN].context)}
        variables = {(scope, name): value for scope, names in scopes.items() for name, value in names.items()}
        files, unsaved = checkpoints.save(variables, self._anchors(repls))
        unsaved |= {(_PROCESS, part): reason for part, reason in self._process.unsaved().items()}
        return files, _as_told(unsaved)

    def restore(self, files: Sequence[memoryview]) -> dict[str, str]:
        """A variable that the checkpoint lacks, such as a very large input, stays as it is."""
        variables, lost = checkpoints.load(files, self._anchor)
        for (scope, name), value in variables.items():
            if scope == _PROCESS:
                try:
                    self._process.restore(name, value, self[MAIN].context)
                except Exception as error:  # Such as an option that the library no longer has.
                    lost[scope, name] = summary(error)
            elif scope == _DELETED:
                self._variables(MAIN).pop(name, None)
            else:
                (self._inputs if scope == _INPUTS else self._variables(scope))[name] = value
        return _as_told(lost)

    def _anchors(self, repls: Sequence[str]) -> dict[object, Any]:
        given: dict[object, Any] = {("given", name): value for name, value in self._given_names.items()}
        given |= {("os", "environ"): os.environ, ("dataclasses", "MISSING"): dataclasses.MISSING}
        return {**given, **self._texts, **{repl: self._variables(repl) for repl in repls}}

    def _anchor(self, key: Any) -> Any:
        return self._variables(key) if isinstance(key, str) else self._anchors(())[key]

    def _variables(self, repl: str) -> dict[str, Any]:
        return vars(self[repl].module)

    def _own(self, variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in list(variables.items()):
            if not (name.startswith("__") and name.endswith("__")) and value is not self._given_names.get(name, self):
                yield name, value


def _preview(value: Any) -> str:
    """The `repr` of a module or a function is mostly a path or an address."""
    if isinstance(value, ModuleType):
        return f"<module {value.__name__}>"
    return f"<function{inspect.signature(value)}>" if isinstance(value, FunctionType) else values.preview_input(value)


def _as_told(reasons: Mapping[Place, str]) -> dict[str, str]:
    return {
        name if scope in (MAIN, _PROCESS) else f"{name} in {scope}": reason
        for (scope, name), reason in reasons.items()
        if scope != _INPUTS
    }
