"""Compiles templates so that they tell which line each piece of their output comes from."""

import re
from collections.abc import Iterable
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer
from policy import OUTPUT_CHARACTERS, Stop

# libyaml's, since it counts the lines of the output.
_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")


class Mark(str):
    """Comes before each piece of output. It is empty, so a template that captures output sees no change."""

    _place: tuple[str, int, bool]

    def __new__(cls, file: str, line: int, is_literal: bool) -> "Mark":
        mark = super().__new__(cls)
        mark._place = (file, line, is_literal)
        return mark


class _WholeScopes(NodeTransformer):
    """Where `grains` or `pillar` is used other than to look up a key, it must be a real dict."""

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.ctx != "load" or node.name not in ("grains", "pillar"):
            return node
        return nodes.Filter(node, "_as_data", [], [], None, None, lineno=node.lineno)

    def visit_Getattr(self, node: Any) -> Any:
        return self._keeping("node", node)

    visit_Getitem = visit_Getattr

    def visit_Operand(self, node: nodes.Operand) -> Any:
        return self._keeping("expr", node) if node.op in ("in", "notin") else self.generic_visit(node)

    def _keeping(self, field: str, node: nodes.Node) -> nodes.Node:
        base = getattr(node, field)
        self.generic_visit(node)
        if isinstance(base, nodes.Name):
            setattr(node, field, base)
        return node


class MarkingGenerator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Any = None) -> None:
        super().visit_Template(_WholeScopes().visit(node).set_environment(self.environment), frame)

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        for child in node.nodes:
            self._mark(child, frame)
            super().visit_Output(nodes.Output([child], lineno=child.lineno), frame)

    def visit_FilterBlock(self, node: nodes.FilterBlock, frame: Frame) -> None:
        self._mark(node, frame)
        super().visit_FilterBlock(node, frame)

    def visit_CallBlock(self, node: nodes.CallBlock, frame: Frame) -> None:
        self._mark(node, frame)
        super().visit_CallBlock(node, frame)

    def _mark(self, node: nodes.Node, frame: Frame) -> None:
        # What a macro or a block gathers may be changed at will, so it counts as its caller's.
        if frame.buffer is None:
            is_literal = isinstance(node, nodes.TemplateData)
            self.writeline(f"yield environment.mark({self.name or ''!r}, {node.lineno}, {is_literal})")


def trace(pieces: Iterable[str]) -> tuple[str, list[tuple[str, int]]]:
    """The output, and for each of its lines the file and line of its first character that is no space."""
    output: list[str] = []
    size = 0
    file, line, is_literal = "", 0, False
    places = [(file, line)]
    is_placed = False
    for piece in pieces:
        if isinstance(piece, Mark):
            file, line, is_literal = piece._place
            continue
        size += len(piece)
        if size > OUTPUT_CHARACTERS:
            raise Stop(f"the template's output is larger than the limit of {OUTPUT_CHARACTERS >> 20} MiB")
        output.append(piece)
        for index, part in enumerate(_LINE_END.split(piece)):
            if index > 0:
                line += is_literal
                places.append((file, line))
                is_placed = False
            if not is_placed and part.strip():
                places[-1], is_placed = (file, line), True
    return "".join(output), places
