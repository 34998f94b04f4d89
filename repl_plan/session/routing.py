"""A job's models, each with its own address, key and price."""

import os
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from repl_plan.errors import UsageError
from repl_plan.models.specs import load_model
from repl_plan.runtime.router import Route, Router, naming_childs_flags, with_childs_flags
from repl_plan.session.job import Job
from repl_plan.settings import provider_of, read_price


def open_router(job: Job, cleanup: AsyncExitStack, notify: Callable[[str], None]) -> Router:
    settings = job.settings
    model = load_model(
        job.model, base_url=settings.base_url, context=settings.context, api_key=job.objects.api_key, notify=notify
    )
    cleanup.push_async_callback(model.close)
    notify(f"model: {model.name}")
    main = Route(model, read_price(settings.price))
    if (spec := job.objects.child_model or settings.child_model) is None:
        return Router(main, main)
    # A model of the same provider is on the same server, unless it has an address of its own.
    is_same_kind = isinstance(spec, str) and provider_of(spec) == provider_of(model.name)
    is_same_server = is_same_kind and settings.child_base_url in (None, settings.base_url)
    key = job.objects.child_api_key or os.environ.get("REPL_PLAN_CHILD_API_KEY")
    with naming_childs_flags():
        child = Route(
            load_model(
                spec,
                base_url=settings.base_url if is_same_server else settings.child_base_url,
                context=settings.child_context or (settings.context if is_same_server else None),
                api_key=key or (job.objects.api_key if is_same_server else "" if settings.child_base_url else None),
                notify=lambda text: notify(with_childs_flags(text)),
            )
        )
    cleanup.push_async_callback(child.model.close)
    notify(f"children's model: {child.model.name}")
    child.price = read_price(settings.child_price) or (None if child.has_price else main.price)
    return Router(main, child)


def settings_to_record(job: Job, router: Router | None) -> dict[str, Any]:
    """What `local` means can change, and a run keeps its models."""
    settings = job.settings.without_secrets()
    if router and settings["child_model"] == "local":
        settings["child_model"] = router.child.model.name
    return settings


def require_prices(router: Router) -> None:
    for route, flag in ((router.main, "--price"), (router.child, "--child-price")):
        if not route.has_price:
            raise UsageError(f"--max-cost needs the price of {route.model.name}, which is unknown: give {flag} IN,OUT")
