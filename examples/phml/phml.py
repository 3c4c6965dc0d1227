"""Writes PHML from equations in Python's syntax.

Each function returns the XML of one element, and write_model puts them in order.
"""

import ast
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

OPERATORS: dict[type, str] = {
    ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "divide", ast.Pow: "power",
    ast.USub: "minus", ast.Not: "not", ast.And: "and", ast.Or: "or", ast.Lt: "lt", ast.LtE: "leq",
    ast.Gt: "gt", ast.GtE: "geq", ast.Eq: "eq", ast.NotEq: "neq",
}
SECOND, MILLISECOND, VOLT, MILLIVOLT = range(1, 5)
UNITS = """<unit unit-id="0"><name>dimensionless</name></unit>
<unit unit-id="1"><name>second</name></unit>
<unit unit-id="2"><name>millisecond</name><element unit-id="1" prefix="milli"/></unit>
<unit unit-id="3"><name>volt</name></unit>
<unit unit-id="4"><name>millivolt</name><element unit-id="3" prefix="milli"/></unit>
"""


def apply(operator: str, *operands: ast.expr) -> str:
    head = (f"<m:csymbol>{operator}</m:csymbol>" if operator[0].isupper() else f"<m:{operator}/>")
    return f"<m:apply>{head}{''.join(map(mathml, operands))}</m:apply>"


def mathml(node: ast.expr) -> str:
    """A call names a MathML operator, such as ln, or one of PHML's, such as Delay."""
    match node:
        case ast.Constant(value):
            return f"<m:cn>{value!r}</m:cn>"
        case ast.Name(name):
            return f"<m:ci>{name}</m:ci>"
        case ast.BinOp(left, operator, right):
            return apply(OPERATORS[type(operator)], left, right)
        case ast.UnaryOp(operator, operand):
            return apply(OPERATORS[type(operator)], operand)
        case ast.BoolOp(operator, operands):
            return apply(OPERATORS[type(operator)], *operands)
        case ast.Compare(left, [operator, *_], operands):
            return apply(OPERATORS[type(operator)], left, *operands)
        case ast.Call(ast.Name(name), operands):
            return apply(name, *operands)
        case ast.IfExp(condition, value, otherwise):
            return (f"<m:piecewise><m:piece>{mathml(value)}{mathml(condition)}</m:piece>"
                    f"<m:otherwise>{mathml(otherwise)}</m:otherwise></m:piecewise>")
    raise ValueError(f"MathML has nothing like {ast.unparse(node)}")


def math(text: str) -> str:
    return mathml(ast.parse(text, mode="eval").body)


def definition(name: str, value: str | Sequence[tuple[str, str]], is_rate: bool = False) -> str:
    """VALUE is an expression, or the conditions and values of a case-set; "" is always true."""
    if not isinstance(value, str):
        cases = "".join(
            "<case>" + (f"<condition><m:math>{math(when)}</m:math></condition>" if when else "")
            + f"{definition(name, then, is_rate)}</case>" for when, then in value)
        return f'<definition type="conditional"><case-set>{cases}</case-set></definition>'
    left = f"<m:ci>{name}</m:ci>"
    if is_rate:
        left = f"<m:apply><m:diff/><m:bvar><m:ci>time</m:ci></m:bvar>{left}</m:apply>"
    return (f'<definition type="{"ode" if is_rate else "ae"}" format="mathml"><m:math>'
            f"<m:apply><m:eq/>{left}{math(value)}</m:apply></m:math></definition>")


def event(name: str, order: str, when: str, value: str) -> str:
    return (f'<extra-implementation type="instantaneous" order="{order}">'
            f"{definition(name, [(when, value)])}</extra-implementation>")


class Module:
    """Quantities and ports get their numbers in the order in which they are added."""

    serial_numbers = itertools.count(1)

    def __init__(self, name: str, parent: "Module | None" = None, is_template: bool = False):
        self.name, self.parent = name, parent
        self.is_template: bool = is_template or (parent is not None and parent.is_template)
        self.id = f"{next(Module.serial_numbers):08x}-0000-4000-8000-000000000000"
        self.quantities: dict[str, str] = {}
        self.ports: dict[str, str] = {}

    def add(self, kind: str, name: str, implementation: str, rest: str = "", *, unit: int = 0,
            max_delay: float = 0) -> None:
        self.quantities[name] = (
            f'<physical-quantity type="{kind}" physical-quantity-id="{len(self.quantities) + 1}">'
            f'<name>{name}</name><dimension type="scalar"/><value-type-set><value-type'
            f' unit-id="{unit}" precision="double"/></value-type-set>'
            + (f"<max-delay>{max_delay}</max-delay>" if max_delay else "")
            + f"<implementation>{implementation}</implementation>{rest}</physical-quantity>\n")

    def parameter(self, name: str, value: str) -> None:
        self.add("static-parameter", name, definition(name, value))

    def variable(self, name: str, value: str | Sequence[tuple[str, str]],
                 max_delay: float = 0) -> None:
        self.add("variable-parameter", name, definition(name, value), max_delay=max_delay)

    def state(self, name: str, start: str, rate: str | Sequence[tuple[str, str]], *,
              events: str = "", unit: int = 0, max_delay: float = 0) -> None:
        self.add("state", name, definition(name, rate, True) + events,
                 f"<initial-value>{definition(name, start)}</initial-value>", unit=unit,
                 max_delay=max_delay)

    def port(self, name: str, direction: str, shows: str = "") -> None:
        shown = f' ref-physical-quantity-id="{self.number(shows)}"' if shows else ""
        self.ports[name] = (f'<port port-id="{len(self.ports) + 1}" direction="{direction}"'
                            f"{shown}><name>{name}</name></port>\n")

    def output(self, name: str) -> None:
        self.port(name, "out", name)

    def input(self, name: str, reduction: str = "", *, port: str = "", unit: int = 0,
              is_static: bool = False) -> None:
        """A quantity that reads PORT; by default a new one with its own name."""
        if not port:
            self.port(name, "in")
        self.add("static-parameter" if is_static else "variable-parameter", name,
                 '<definition type="assign" sub-type="port" format="reference"><reference'
                 f' port-id="{self.port_number(port or name)}"/></definition>'
                 + ('<extra-implementation type="multiple-input-assignment"><definition'
                    f' type="reduction" sub-type="{reduction}"/></extra-implementation>'
                    if reduction else ""), unit=unit)

    def number(self, quantity: str) -> int:
        return list(self.quantities).index(quantity) + 1

    def port_number(self, port: str) -> int:
        return list(self.ports).index(port) + 1

    def end(self, port: str, instance: int | None = None) -> str:
        """An end of an edge: PORT of this module, or of one instance of this template."""
        owner = self.id if instance is None else self.instance_id(instance)
        return f'module-id="{owner}" port-id="{self.port_number(port)}"'

    def instance_id(self, instance: int) -> str:
        return f"{self.id[:-12]}{instance + 1:012x}"

    def instance(self, instance: int, label: str = "",
                 values: Mapping[tuple["Module", str], float] | None = None) -> str:
        """An instance of this template, with its own VALUES for parameters and states."""
        targets = ""
        for (module, name), value in (values or {}).items():
            tag = "initial-value" if 'type="state"' in module.quantities[name] else "implementation"
            targets += (f'<target-module module-id="{module.id}"><target-physical-quantity-set>'
                        f'<target-physical-quantity physical-quantity-id="{module.number(name)}">'
                        f"<{tag}>{definition(name, repr(value))}</{tag}></target-physical-quantity>"
                        "</target-physical-quantity-set></target-module>")
        return (f'<instance module-id="{self.instance_id(instance)}"'
                + (f" label={quoteattr(label)}" if label else "")
                + f'><instance-of template-id="{self.id}"/>'
                f"<target-module-set>{targets}</target-module-set></instance>\n")

    def xml(self) -> str:
        capsulation = (f'<capsulation state="true"><capsulated-by module-id="{self.parent.id}"/>'
                       "</capsulation>" if self.parent else '<capsulation state="false"/>')
        return (f'<module module-id="{self.id}"'
                f' type="{"functional-unit" if self.quantities else "capsule"}">\n'
                f"<property><name>{escape(self.name)}</name>{capsulation}"
                f'<template state="{str(self.is_template).lower()}"/></property>\n'
                f"<port-set>{''.join(self.ports.values())}</port-set>\n<physical-quantity-set>\n"
                f"{''.join(self.quantities.values())}</physical-quantity-set>\n</module>\n")


def edge(tail: str, head: str, kind: str = "functional") -> str:
    return f'<edge type="{kind}"><tail {tail}/><head {head}/></edge>\n'


def write_model(file: TextIO, modules: Sequence[Module], edges: Iterable[str] = (),
                instances: Iterable[str] = (), *, step: float, length: float,
                method: str = "euler") -> None:
    """STEP and LENGTH are in milliseconds."""
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<insilico-model version="1.0"'
               ' xmlns="http://www.physiome.jp/ns/insilicoml"'
               ' xmlns:m="http://www.w3.org/1998/Math/MathML">\n<header><numerical-configuration>'
               f'<time-discretization unit-id="{MILLISECOND}"><step>{step}</step>'
               f'</time-discretization><simulation-time-span unit-id="{MILLISECOND}">{length}'
               f'</simulation-time-span><algorithm><integration name="{method}"/></algorithm>'
               "</numerical-configuration></header>\n")
    templates = (f'<template template-id="{module.id}" ref-module-id="{module.id}"/>\n'
                 for module in modules
                 if module.is_template and not (module.parent and module.parent.is_template))
    sets: dict[str, Iterable[str]] = {
        "unit": [UNITS], "module": (module.xml() for module in modules), "template": templates,
        "instance": instances, "edge": edges}
    for name, elements in sets.items():
        file.write(f"<{name}-set>\n")
        file.writelines(elements)
        file.write(f"</{name}-set>\n")
    file.write("</insilico-model>\n")
