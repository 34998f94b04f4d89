"""An ipykernel that answers one more message type, `step_request`."""

import multiprocessing
import sys
from typing import Any

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from repl_plan.kernel.guest.machine import Machine
from repl_plan.kernel.guest.marks import Marks
from repl_plan.kernel.protocol import decode, encode


class StepKernel(Kernel):
    implementation = "repl-plan"
    msg_types = [*Kernel.msg_types, "step_request"]  # noqa: RUF012
    machine: Machine

    def step_request(self, stream: Any, identity: Any, request: dict[str, Any]) -> None:
        stop, output, files, seconds = self.machine.step(decode(request["content"]["command"]), request["buffers"])
        reply = {"stop": encode(stop), "output": output, "seconds": seconds}
        assert self.session
        self.session.send(stream, "step_reply", reply, request, identity, [*files])

    def pre_handler_hook(self) -> None:
        """The machine owns SIGINT."""

    def post_handler_hook(self) -> None:
        """The machine owns SIGINT."""

    def _publish_status(self, status: str, channel: str, parent: Any = None) -> None:
        """Nobody listens on IOPub, and two more messages would double the cost of a step."""


class StepKernelApp(IPKernelApp):
    def init_control(self, context: Any) -> None:
        super().init_control(context)  # type: ignore[no-untyped-call]
        self.shell_channel_thread = None  # It routes to subshells, at two thread switches a step.


def _fork_by_default() -> None:
    """Only a forked worker has a cell's functions. `set_start_method` works once, and is left to the cell."""
    multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")  # type: ignore[attr-defined]


def serve(connection_file: str, marks: Marks) -> None:
    _fork_by_default()
    app = StepKernelApp.instance(kernel_class=StepKernel, outstream_class=None)
    app.initialize(["-f", connection_file])  # type: ignore[no-untyped-call]
    sys.displayhook = sys.__displayhook__
    app.kernel.machine = Machine(marks)
    app.start()  # type: ignore[no-untyped-call]
