"""Pool entries made without a run."""

from repl_plan.pool.recording import Recording
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call, Cell


def recording(key, task="Count the ships.", code="answer(1)", *, child=None, **fields):
    calls = [Call(repl="main", description=task, cells=[Cell(code=code)], answer=1)]
    if child:
        calls.append(Call(repl="main/double", description="Double it.", arguments="2", cells=[Cell(code=child)]))
    return Recording(id=key, calls=calls, **fields)


def fill(path, *recordings):
    with Store(path) as store, store.transaction():
        for each in recordings:
            store.put(each)
            for skill in each.skills:
                store.put_skill(each.domain, skill)
    return path


def ids(path):
    with Store(path, create=False) as store:
        return [listing.id for listing in store.listings()]


def states(path, domain="shop"):
    with Store(path, create=False) as store:
        return {skill.name: skill.state for skill in store.skills(domain)}
