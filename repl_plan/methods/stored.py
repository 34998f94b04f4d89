"""A procedure as a journal holds it."""

from typing import Any

from repl_plan.methods.procedure import Procedure


def dump_procedure(procedure: Procedure) -> dict[str, Any]:
    from pydantic import TypeAdapter

    return {"name": procedure.name, **TypeAdapter(type(procedure)).dump_python(procedure, mode="json")}


def load_procedure(fields: dict[str, Any]) -> Procedure:
    from pydantic import TypeAdapter

    from repl_plan.methods.plans.annotate import Annotate
    from repl_plan.methods.program.method import Program
    from repl_plan.methods.refine.method import Refine

    kinds: dict[str, type[Procedure]] = {kind.name: kind for kind in (Annotate, Program, Refine)}
    return TypeAdapter(kinds[fields["name"]]).validate_python(fields)
