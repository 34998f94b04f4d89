"""Questions for the user."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Checkbox, Input, Label, Static, TextArea

from repl_plan._util.text import printable
from repl_plan.errors import ReplPlanError

from ..look import line, plain
from ..widgets.text_box import TextBox

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]
    _is_withdrawn = False

    def frame(self, title: str, keys: str) -> Vertical:
        frame = Vertical(classes="frame")
        frame.border_title, frame.border_subtitle = line(title), keys
        return frame

    def withdraw(self) -> None:
        """Close now, or as soon as the screens above this one do."""
        self._is_withdrawn = True
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._is_withdrawn and self.is_active:
            self.dismiss()


class Question(Dialog[bool]):
    """A dialog that asks for yes or no."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)"), Binding("n", "dismiss(False)")]
    AUTO_FOCUS = "#no"

    def __init__(self, title: str, body: Text) -> None:
        super().__init__()
        self._title = title
        self._body = body

    def compose(self) -> ComposeResult:
        with self.frame(self._title, "y yes · n no"):
            yield VerticalScroll(Static(self._body))
            with Horizontal(classes="buttons"):
                yield Button("Yes", "primary", id="yes", compact=True)
                yield Button("No", id="no", compact=True)

    def on_button_pressed(self, pressed: Button.Pressed) -> None:
        self.dismiss(pressed.button.id == "yes")


class OpenQuestion(Dialog[str]):
    """From `ask_user`."""

    AUTO_FOCUS = "TextBox"

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with self.frame("The model asks", "enter answer · esc no answer"):
            yield VerticalScroll(Static(plain(self._question)))
            yield TextBox("your answer")

    def on_text_box_sent(self, sent: TextBox.Sent) -> None:
        if sent.text.strip():
            self.dismiss(sent.text.strip())


@dataclass(frozen=True)
class Field:
    """One input of a form."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    kind: Literal["line", "text", "code"] = "line"


@dataclass(frozen=True)
class Filled:
    """What the user entered in a form."""

    values: Mapping[str, str]
    paused: bool


class Form(Dialog[None]):
    """It stays open, with all that was typed, if `submit` refuses. Otherwise what `submit` returns runs next."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "submit")]
    AUTO_FOCUS = "Input, TextArea"

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[Filled], Callable[[], object]],
        *,
        verb: str,
        starts_run: bool = False,
        about: str = "",
    ) -> None:
        super().__init__()
        self._title = title
        self._fields = fields
        self._submit = submit
        self._verb = verb
        self._about = about
        self._starts_run = starts_run

    def compose(self) -> ComposeResult:
        key = "ctrl+s" if self._fields[0].kind == "code" else "enter"
        with self.frame(self._title, f"{key} {self._verb.lower()} · tab next · esc cancel"):
            if self._about:
                yield VerticalScroll(Static(plain(self._about)), can_focus=False)
            for field in self._fields:
                with Horizontal(classes="field"):
                    yield Label(field.label)
                    if field.kind == "text":
                        yield TextBox(field.hint, id=field.name)
                    elif field.kind == "code":
                        yield TextArea(printable(field.value), id=field.name, compact=True, soft_wrap=False)
                    else:
                        yield Input(printable(field.value), field.hint, id=field.name, compact=True)
            yield Static(id="refusal")
            with Horizontal(classes="buttons"):
                if self._starts_run:
                    yield Checkbox("Start paused", compact=True)
                yield Button(self._verb, "primary", id="submit", compact=True)
                yield Button("Cancel", action="screen.dismiss", compact=True)

    @on(Input.Submitted)
    @on(TextBox.Sent)
    @on(Button.Pressed, "#submit")
    def action_submit(self) -> None:
        values = {str(box.id): box.value.strip() for box in self.query(Input)}
        values |= {str(area.id): area.text.rstrip() for area in self.query(TextArea)}
        try:
            proceed = self._submit(Filled(values, any(box.value for box in self.query(Checkbox))))
        except ReplPlanError as error:
            self.query_one("#refusal", Static).update(plain(str(error), "red"))
        else:
            self.dismiss()
            self.app.call_later(proceed)  # As the app, since a closed screen gets no answers from others.
