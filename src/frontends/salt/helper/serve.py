"""Renders templates for lamina with the user's own Salt, one at a time, until its input ends."""

import copy
import json
import logging
import os
import posixpath
import re
import traceback
import warnings
from typing import Any

import jinja2
import policy
import salt.utils.dictupdate  # for its filters
import salt.utils.templates
import salt.utils.yaml
import sandbox
from channel import ask, receive, send, was_changed
from functions import Functions, Minion, Run, copy_of
from sandbox import FILE_PREFIX, Rendering


class Job:
    """One file for one host. `name` starts at the roots, and `role` is `pillar` or `settings`."""

    def __init__(self, run: Run, role: str, name: str, path: str, sls: str, defaults: str) -> None:
        self.run, self.name = run, name
        self.minion = Minion(run, self._render_file)
        # Salt tells a file's place from its path, but a link may have changed that.
        if not path.endswith("/" + name):
            path = "/" + name
        self.variables: dict[str, Any] = {**salt.utils.yaml.safe_load(defaults), "sls": sls, "tmplpath": path}
        if role == "settings":  # as `import_yaml` gives them
            folder = posixpath.dirname(name)
            self.variables.update(tmplpath=None, tplfile=name, tpldir=folder, tpldot=folder.replace("/", "."))

    def jinja(self, name: str, text: str, variables: dict[str, Any]) -> tuple[str, list[tuple[str, int]]]:
        run, minion = self.run, self.minion
        text = re.sub("\r\n?", "\n", text)
        outer = getattr(Rendering, "current", None)
        rendering = Rendering.current = Rendering(minion, name, text)
        given = {
            "from_str": True,
            "to_str": True,
            "context": None,
            "salt": Functions(minion),
            "grains": minion.grains,
            "pillar": minion.pillar,
            "opts": copy.deepcopy(run.options),
            "saltenv": run.environment,
        }
        try:
            outcome = salt.utils.templates.JINJA(text, **{**variables, **given})
        except (Exception, policy.Stop) as wrapped:
            raise (rendering.error or wrapped) from None
        finally:
            Rendering.current = outer or rendering
        if not outcome["result"]:
            raise rendering.error or policy.Stop("Salt cannot render this template")
        return outcome["data"], rendering.places

    def other_renderers(self) -> str:
        """As YAML. Encrypted values stay as they are."""
        import salt.loader
        import salt.template

        options = self.minion.options
        renderers = salt.loader.render(options, self.minion.all_functions)
        path = os.path.join(copy_of("pillar"), self.name)
        variables = {name: value for name, value in self.variables.items() if name != "tmplpath"}
        data = salt.template.compile_template(
            path,
            renderers,
            options["renderer"],
            ["gpg"],
            [],
            self.run.environment,
            _pillar_rend=True,
            **variables,
        )
        return str(salt.utils.yaml.safe_dump(data, default_flow_style=False, sort_keys=False))

    def _render_file(
        self, path: str = "", string: str = "", default_renderer: str = "jinja|yaml", **variables: Any
    ) -> Any:
        """`slsutil.renderer`, for the renderers that need no trust."""
        text = ask("file", path) if path.startswith(("/", "salt://")) else string
        if not text and not string:
            raise jinja2.TemplateNotFound(path)
        shebang = re.match("#!(?!/)(.*)", text or "")
        data: Any = text
        for stage in map(str.strip, (shebang[1] if shebang else default_renderer).split("|")):
            if stage == "jinja":
                data = self.jinja(path or self.name, data, {"sls": "", **variables})[0]
            elif stage == "yaml":
                data = salt.utils.yaml.safe_load(data) or {}
            elif stage == "json":
                data = json.loads(data.partition("\n")[2] if shebang else data)
            elif stage != "gpg":
                raise policy.Stop(f"`slsutil.renderer` cannot use the renderer `{stage}` here")
        return data


def _is_code(word: str) -> bool:
    """Whether it is a type, or a name that some template spells out. Any other word may be a value."""
    if re.fullmatch(r"[\w.]+ object|None(Type)?|str|int|float|bool|list|tuple|dict|__\w+__", word):
        return True
    tags = " ".join(
        tag for text in Rendering.texts.values() for tag in re.findall(r"(?s)\{[{%].*?[%}]\}", text)
    )
    strings = r"""(\[)?(?:'([^']*)'|"([^"]*)")"""
    keys = {single or double for bracket, single, double in re.findall(strings, tags) if bracket}
    return word in keys or word in re.findall(r"\w+", re.sub(strings, " ", tags))


def _without_value(quoted: re.Match[str]) -> str:
    is_type = quoted.string.startswith(" object", quoted.end())
    return quoted[0] if is_type or _is_code(quoted[0][1:-1]) else "..."


def _describe(error: BaseException) -> policy.Stop:
    """Python's messages may quote a value, which may be secret."""
    if isinstance(error, policy.Stop):
        return error
    if isinstance(error, MemoryError):
        return policy.Stop(f"the template needs more than the limit of {policy.MEMORY_BYTES >> 30} GiB")
    if isinstance(error, jinja2.TemplateNotFound):
        hint = "--map says where an absolute name is in the checkout" if str(error).startswith("/") else ""
        return policy.Stop(f"the template reads {error}, which is not there", hint)
    message = str(getattr(error, "message", None) or error).partition("\n")[0]
    if missing := re.fullmatch(r"'channel.Scope object' has no attribute '(.*)'", message):
        name = f"`{missing[1]}`" if _is_code(missing[1]) else "a computed name"
        title = f"the template reads {name}, which is not among the host's grains, or its pillar"
        return policy.Stop(title, "the inventory and --fact give grains; a pillar's template sees no pillar")
    if isinstance(error, jinja2.TemplateSyntaxError):
        message = re.sub(r"(got|char) (['\"]).*\2", r"\1 something else", message)
    elif type(error).__name__ == "TemplateError" and type(error).__module__.startswith("salt"):
        message = "it calls `raise`"
    elif isinstance(error, (jinja2.UndefinedError, jinja2.exceptions.SecurityError, TypeError)):
        quoted = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?<=has no element )[^'"].*"""
        message = re.sub(quoted, _without_value, message)
    elif not re.fullmatch(r"No (filter|test) named '\w+' found\.", message):
        message = type(error).__name__
    return policy.Stop(f"the template fails: {message}")


def _frames(error: BaseException) -> list[str]:
    """File, line, file, line and so on, innermost first."""
    places: list[str] = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename.startswith(FILE_PREFIX):
            # Jinja has translated the lines already if it handled the error.
            template = frame.f_globals.get("__jinja_template__")
            line = template.get_corresponding_lineno(line) if template else line
            places[:0] = [frame.f_code.co_filename.removeprefix(FILE_PREFIX), str(line)]
    return places[:20]


def _answer(run: Run, renderer: str, text: str, *file: str) -> list[str]:
    try:
        with policy.limits(run.is_trusted):
            job = Job(run, *file)
            if renderer != "jinja":
                job.minion.permit(f"the renderer `{renderer}`")
                return ["done", job.other_renderers(), ""]
            output, places = job.jinja(job.name, text, job.variables)
            for name, scope in (("grains", job.minion.grains), ("pillar", job.minion.pillar)):
                if was_changed(scope):
                    raise policy.Stop(
                        f"the template changes `{name}`, which later files would see", "change a copy"
                    )
    except (Exception, policy.Stop) as error:
        stop = _describe(error)
        return ["runaway" if stop.is_runaway else "failed", stop.title, stop.hint, *_frames(error)]
    names = {name: index for index, name in enumerate(dict.fromkeys(name for name, _ in places))}
    return ["done", output, " ".join(f"{names[name]} {line}" for name, line in places), *names]


def main() -> None:
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    send("ready")
    trust, options = receive()
    run = Run(trust == "trusted", salt.utils.yaml.safe_load(options))
    sandbox.install()
    if not run.is_trusted:
        policy.confine_process()
    while request := receive():
        send(*_answer(run, *request))
