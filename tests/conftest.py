import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own journals, pool and working folder, and no model from the environment."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("REPL_PLAN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in ("REPL_PLAN_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL", "REPL_PLAN_CHILD_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"
