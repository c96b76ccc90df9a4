"""The Jinja environment that Salt's renderer gets in place of its own. It reads files only through lamina."""

import copy
import functools
import posixpath
from collections.abc import Callable
from typing import Any, ClassVar

import jinja2
import jinja2.sandbox
import policy
import salt.utils.jinja
from channel import as_data, ask
from functions import Minion, Options
from tracing import Mark, MarkingGenerator, trace

FILE_PREFIX = "template:"  # tells a template's frames from Python's


class Rendering:
    """One template's way through Salt's renderer. They nest under `slsutil.renderer`."""

    current: "Rendering"
    texts: ClassVar[dict[str, str]] = {}  # of all that have been read, by name

    def __init__(self, minion: Minion, name: str, text: str) -> None:
        self.minion, self.name, self.text = minion, name, text
        self.texts[name] = text
        self.places: list[tuple[str, int]] = []
        self.error: Exception | None = None  # Salt wraps it in one that quotes the template


class Loader(jinja2.BaseLoader):
    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def destroy(self) -> None:
        pass

    def get_source(self, environment: jinja2.Environment, template: str) -> Any:
        is_relative = template.partition("/")[0] in (".", "..")
        folder = str(environment.globals.get("tpldir", ".")) if is_relative else posixpath.dirname(template)
        name = posixpath.normpath(posixpath.join(folder, template) if is_relative else template)
        text = None if name.startswith(("/", "../")) else ask("file", name)
        if text is None:
            raise jinja2.TemplateNotFound(template)
        Rendering.texts[name] = text
        environment.globals.update(tplfile=template, tpldir=folder or ".", tpldot=folder.replace("/", "."))
        return text, FILE_PREFIX + name, lambda: True


class _Template(jinja2.Template):
    def render(self, *_: Any, **context: Any) -> str:
        rendering = Rendering.current
        try:
            output, rendering.places = trace(self.generate(context, opts=self.globals["opts"]))
        except Exception as error:
            rendering.error = error
            raise
        return output


def _unlisted(what: str, original: Callable[..., Any]) -> Callable[..., Any]:
    @jinja2.pass_context  # This also keeps Jinja from calling it as it compiles.
    def call(context: Any, *arguments: Any, **options: Any) -> Any:
        Rendering.current.minion.permit(what)
        return context.call(original, *arguments, **options)

    return call


@jinja2.pass_context
def _method_call(context: Any, value: Any, name: str, *arguments: Any, **options: Any) -> Any:
    """Salt's own filter of this name goes round the sandbox."""
    if not hasattr(value, name):
        return None
    return context.environment.call(context, context.environment.getattr(value, name), *arguments, **options)


_parsed: dict[str, Any] = {}


def _load_yaml(original: Callable[[Any], Any], value: Any) -> Any:
    """Many hosts' templates import the same data."""
    if not isinstance(value, jinja2.environment.TemplateModule):
        return original(value)
    if (text := str(value)) not in _parsed:
        if len(_parsed) == 256:
            _parsed.clear()
        _parsed[text] = original(text)
    return copy.deepcopy(_parsed[text])


_compiled: dict[tuple[Any, ...], Any] = {}


class Environment(jinja2.sandbox.SandboxedEnvironment):
    code_generator_class = MarkingGenerator
    template_class = _Template
    mark = staticmethod(functools.lru_cache(maxsize=1 << 16)(Mark))

    def from_string(self, source: Any, *_: Any, **__: Any) -> Any:
        """Salt calls this once it has added its filters and variables."""
        rendering = Rendering.current
        for name in self.filters.keys() - policy.FILTERS:
            self.filters[name] = _unlisted(f"the filter `{name}`", self.filters[name])
        for name, value in self.globals.items():
            if callable(value) and name not in policy.GLOBALS:
                self.globals[name] = _unlisted(f"`{name}`", value)
        load_yaml = functools.partial(_load_yaml, self.filters["load_yaml"])
        self.filters.update(_as_data=as_data, method_call=_method_call, load_yaml=load_yaml)
        self.globals["opts"] = Options(rendering.minion)
        # Salt takes a `#jinja2:` line out. A comment as long keeps the lines' numbers.
        if source != rendering.text:
            source = f"{self.comment_start_string}\n{self.comment_end_string}" + source
        try:
            code = self.compile(source, filename=FILE_PREFIX + rendering.name)
        except Exception as error:
            rendering.error = error
            raise
        return self.template_class.from_code(self, code, self.make_globals(None), None)

    def compile(self, source: Any, name: Any = None, filename: Any = None, *_: Any, **__: Any) -> Any:
        key = (source, filename, self.lexer)
        if key not in _compiled:
            _compiled[key] = super().compile(source, filename.removeprefix(FILE_PREFIX), filename)
        return _compiled[key]


def install() -> None:
    vars(jinja2.sandbox)["SandboxedEnvironment"] = Environment
    vars(salt.utils.jinja)["SaltCacheLoader"] = Loader
