"""The command, forked from a process that has done its imports, since those are most of what a short run costs.

`fork_server.py serve SOCKET` is that process. `fork_server.py run SOCKET ARGS...` stands for `repl-plan ARGS...`: it
hands the fork its streams, folder and environment, and ends as the fork does.
"""

import atexit
import gc
import importlib
import marshal
import os
import signal
import socket
import sys

PRELOADED = (
    *("repl_plan.cli", "repl_plan.models.specs", "repl_plan.session.sessions", "repl_plan.session.new_jobs"),
    *("charset_normalizer", "gymnasium", "nbformat", "httpx2", "httpcore2", "pydantic.type_adapter"),
)


def request(server, args):
    ours, theirs = socket.socketpair()
    with theirs:
        socket.send_fds(server, [b"."], [theirs.fileno(), 0, 1, 2])
    ours.sendall(marshal.dumps((args, os.getcwd(), dict(os.environ))))  # noqa: PTH109
    ours.shutdown(socket.SHUT_WR)
    if (code := int(ours.recv(8))) < 0:
        signal.raise_signal(-code)
    sys.exit(code)


def preload():
    from repl_plan._util.importing import collector_paused
    from repl_plan.pool.starter import starter_entries
    from repl_plan.settings import Settings

    with collector_paused():
        for module in PRELOADED:
            importlib.import_module(module)
        Settings(), starter_entries("general")  # Each fills a cache.
        gc.freeze()


def serve(server):
    preload()
    print("ready", flush=True)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # No zombies.
    while descriptors := socket.recv_fds(server, 1, 4)[1]:
        if not os.fork():
            server.close()
            supervise(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
    os.killpg(0, signal.SIGKILL)  # The tests are over, and a command that hung must not outlive them.


def supervise(client, *streams):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for standard, descriptor in enumerate(streams):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    if command := os.fork():
        os.write(client, b"%d" % os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]))
        os._exit(0)
    with os.fdopen(client, "rb") as file:
        sys.argv[1:], folder, environment = marshal.load(file)
    os.chdir(folder)
    sys.path.insert(0, folder)  # As `python -m` does.
    os.environ.clear()
    os.environ.update(environment)
    try:
        importlib.import_module("repl_plan.__main__")
    except SystemExit as ending:
        leave(ending.code or 0)


def leave(code):
    """Python's own exit, less the teardown of modules, which would copy every page that the fork shares."""
    importlib.import_module("threading")._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    role, descriptor, *args = sys.argv[1:]
    if role == "serve":
        serve(socket.socket(fileno=int(descriptor)))
    else:
        request(socket.socket(fileno=int(descriptor)), args)
