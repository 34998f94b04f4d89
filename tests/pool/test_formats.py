"""Pools and exports of each format, as the release that had it wrote them. Never record the fixtures again."""

import json
import os
import shutil
from dataclasses import replace

import pytest

from repl_plan import ScriptModel
from repl_plan.errors import UsageError
from repl_plan.journal.codec import Codec
from repl_plan.journal.run_tree import RunTree
from repl_plan.pool.database import PoolError
from repl_plan.pool.recording import CHILD_CALLS_KEPT, Recording
from repl_plan.pool.store import Store
from repl_plan.pool.yaml_files import dump_recordings, read_recordings
from repl_plan.prompt.history import Call
from repl_plan.replay.demonstration import events_of
from repl_plan.session.stored_jobs import Overrides, replay_demonstration
from tests.pool.test_database import execute
from tests.replay.support import overrides, run
from tests.support import ROOT, solve

FIXTURES = ROOT / "tests/fixtures/pools"
SETTINGS = {"doors": (True, "repl-plan"), "doors.no-children": (False, "repl-plan"), "doors.react": (True, "react")}


def stored(pool):
    with Store(pool) as store:
        return [store.get(listing.id) for listing in store.listings()]


def copy(version, pool):
    pool.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FIXTURES / f"{version}.sqlite", pool)


@pytest.mark.parametrize("version", [1, 2])
def test_a_pool_opens_whole_and_knows_its_baselines(pool, version):
    copy(version, pool)
    recordings = stored(pool)
    assert {each.domain: (each.children, each.method) for each in recordings} == SETTINGS
    assert recordings == read_recordings(FIXTURES / f"{version}.yaml")
    assert execute(pool, "PRAGMA user_version") == [(3,)]


@pytest.mark.parametrize("version", [1, 2])
def test_an_export_is_imported_and_exported_in_the_current_format(command, pool, version):
    command("pool", "import", str(FIXTURES / f"{version}.yaml"))
    assert {each.domain: (each.children, each.method) for each in stored(pool)} == SETTINGS
    exported = command("pool", "export")
    assert [exported.count(line) for line in ("version: 2\n", "children: false\n", "method: react\n")] == [3, 1, 1]


def test_an_old_pool_that_is_read_only_opens_and_stays_as_it_is(pool, monkeypatch):
    copy(1, pool)
    monkeypatch.setattr(os, "access", lambda *_: False)  # File modes do not stop root.
    assert stored(pool) == read_recordings(FIXTURES / "1.yaml")
    with Store(pool) as store, pytest.raises(PoolError, match="readonly"):
        store.put(Recording(id="new"))
    assert pool.read_bytes() == (FIXTURES / "1.sqlite").read_bytes()


def test_a_garbled_entry_does_not_stop_the_upgrade(pool):
    copy(1, pool)
    execute(pool, "UPDATE recordings SET header = '{' WHERE domain = 'doors'")
    with Store(pool) as store:
        assert store.get(store.listings()[-1].id).method == "react"


@pytest.mark.parametrize(("children", "domain"), [(False, "shop"), (True, "shop.no-children")])
def test_a_recording_replays_with_its_own_settings_whatever_its_domain(children, domain):
    recording = replace(
        Recording.of(solve(model=ScriptModel({"main": "answer(1)"}), children=children).record), domain=domain
    )
    assert next(events_of(recording)).settings["children"] is children


@pytest.mark.parametrize(("version", "stated"), [(1, {}), (2, {"rules": 1})])
def test_an_old_demonstration_replays_under_todays_language(tmp_path, version, stated):
    call = {"repl": "main", "description": "When?", "answer": "2030-01-02"}
    cells = [{"code": "import datetime\nanswer(datetime.date(2030, 1, 2))", **stated}]
    path = tmp_path / "old.yaml"
    path.write_text(json.dumps({"version": version, "id": "a", "calls": [call | {"cells": cells}]}))
    path.write_text(dump_recordings(read_recordings(path)))
    [recording] = read_recordings(path)
    assert run(replay_demonstration(recording, overrides())).result.answer == call["answer"]


def test_a_general_run_of_version_1_takes_its_folder_from_its_journal(pool, home):
    copy(1, pool)
    for table in ("recordings", "calls"):
        execute(pool, f"UPDATE {table} SET domain = 'general'")
    first, *others = read_recordings(FIXTURES / "1.yaml")
    (home / "runs" / first.id).mkdir(parents=True)
    header = replace(next(events_of(first)), version=1, folder="/ward")
    (home / "runs" / first.id / "journal.jsonl").write_bytes(Codec().encode(header))
    assert [each.folder for each in stored(pool)] == ["/ward", *(None for _ in others)]
    with Store(pool) as store:
        assert [entry.recording for entry in store.candidates("general", "/ward", first.calls[0])] == [first.id]
        assert store.candidates("general", "/other", first.calls[0]) == []


def test_a_huge_run_keeps_its_tasks_and_its_first_children():
    children = [Call(repl=f"main/1.{n}/label", description="Label it.") for n in range(CHILD_CALLS_KEPT + 7)]
    task = Call(repl="main", description="Label them.")
    kept = Recording.of(RunTree(events_of(Recording(id="a", calls=[task, *children, task]))))
    assert (kept.calls, kept.calls_left_out) == ([task, *children[:CHILD_CALLS_KEPT], task], 7)
    with pytest.raises(UsageError, match="cannot be replayed"):
        replay_demonstration(kept, Overrides())


def test_a_general_run_of_format_2_is_shown_only_to_the_local_model(pool):
    copy(2, pool)
    execute(pool, "UPDATE recordings SET domain = 'general', header = json_set(header, '$.folder', '/shop')")
    assert {str(each.seen_by) for each in stored(pool)} == {"{}"}
