"""The skills that a domain has: the starter pool's and the user's."""

from dataclasses import replace

from repl_plan.pool.recording import Skill
from repl_plan.pool.starter import starter_recordings
from repl_plan.pool.store import Store

Key = tuple[str, str]
"""A name and its caller's name, which is empty for a skill that serves any caller."""


def domain_skills(store: Store, domain: str) -> dict[Key, Skill]:
    """What the user did to a starter skill overrides it."""
    starter = [skill for recording in starter_recordings(domain) for skill in recording.skills]
    return {(skill.name, skill.caller): replace(skill) for skill in (*starter, *store.skills(domain))}
