"""Usage: interpret.py MODEL.phml RESULT.csv

Simulates a model that examples/phml/phml.py wrote, and compares every column of RESULT with its
own values.  It shares no method with ncx-phml: it copies the templates, and evaluates on demand.
"""

import csv
import functools
import math
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

FUNCTIONS: dict[str, Callable[..., float]] = {
    "plus": lambda *x: sum(x), "times": lambda *x: math.prod(x), "divide": operator.truediv,
    "minus": lambda *x: x[0] - x[1] if x[1:] else -x[0], "power": math.pow,
    "exp": math.exp, "ln": math.log, "sin": math.sin, "gt": operator.gt, "lt": operator.lt,
}
REDUCTIONS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum, "max": max, "min": min, "degree": len, "mean": lambda x: sum(x) / len(x)}
SCALES = {"0": 1.0, "3": 1.0, "4": 1e-3}

Node = tuple[str, str]  # The module-ids of an instance, or "", and of a module.


@dataclass(eq=False)
class Quantity:
    element: Element
    scope: dict[str, "Quantity"]
    override: Element | None
    sources: list["Quantity"] = field(default_factory=list)
    history: list[float] = field(default_factory=list)

    def get(self, path: str, attribute: str) -> str:
        found = self.element.find(path)
        return "" if found is None else found.get(attribute, "")


def one(element: Element, path: str) -> Element:
    return element.findall(path)[0]


class Simulation:
    def __init__(self, root: Element):
        self.root = root
        self.dt = float(root.findtext(".//step", ""))
        self.time = 0.0
        self.values: dict[Quantity, float] = {}
        self.quantities: dict[str, Quantity] = {}
        self.modules = {m.attrib["module-id"]: m for m in root.iter("module")}
        self.instances = {i.attrib["module-id"]: i for i in root.iter("instance")}
        self.scopes = {node: self.copy(node) for id in self.modules for node in self.nodes(id)}
        for node, scope in self.scopes.items():
            for quantity in scope.values():
                quantity.sources = self.trace(node, quantity.get(".//reference", "port-id"))
        self.states = self.of_type("state")

    def of_type(self, kind: str) -> list[Quantity]:
        return [q for q in self.quantities.values() if q.element.get("type") == kind]

    def ancestors(self, id: str) -> list[str]:
        parent = self.modules[id].find(".//capsulated-by")
        return [id] if parent is None else [*self.ancestors(parent.attrib["module-id"]), id]

    def nodes(self, id: str) -> list[Node]:
        if id in self.instances:
            return [(id, self.instances[id][0].attrib["template-id"])]
        return [(key, id) for key, instance in self.instances.items()
                if instance[0].get("template-id") in self.ancestors(id)] or [("", id)]

    def copy(self, node: Node) -> dict[str, Quantity]:
        instance = self.instances.get(node[0], Element("none"))
        path = ""
        for id in self.ancestors(node[1]):
            name = self.modules[id].findtext("property/name", "")
            if node[0] and id == instance[0].get("template-id"):
                name = instance.get("label", f"{name}#{self.nodes(id).index((node[0], id)) + 1}")
            path += name + "/"
        scope: dict[str, Quantity] = {}
        for element in self.modules[node[1]].iter("physical-quantity"):
            name, number = element.findtext("name", ""), element.get("physical-quantity-id")
            override = instance.find(f".//target-module[@module-id='{node[1]}']"
                                     f"//*[@physical-quantity-id='{number}']//definition")
            scope[name] = self.quantities[path + name] = Quantity(element, scope, override)
        return scope

    def trace(self, node: Node, port: str) -> list[Quantity]:
        shown = self.modules[node[1]].find(f".//port[@port-id='{port}'][@ref-physical-quantity-id]")
        if shown is not None:
            scope = list(self.scopes[node].values())
            return [scope[int(shown.attrib["ref-physical-quantity-id"]) - 1]]
        found = []
        for tail, head in self.root.iter("edge"):
            if head.get("port-id") == port and node in self.nodes(head.attrib["module-id"]):
                tails = self.nodes(tail.attrib["module-id"])
                if {tail.get("module-id"), head.get("module-id")} <= self.modules.keys():
                    tails = [each for each in tails if each[0] == node[0]] or tails
                for each in tails:
                    found += self.trace(each, tail.attrib["port-id"])
        return found

    def evaluate(self, element: Element, scope: dict[str, Quantity]) -> float:
        evaluate = functools.partial(self.evaluate, scope=scope)
        if element.tag == "cn":
            return float(element.text or "")
        if element.tag == "ci":
            return self.time if element.text == "time" else self.value(scope[element.text or ""])
        if element.tag == "piecewise":
            return evaluate(element[0][0] if evaluate(element[0][1]) else element[1][0])
        head, *operands = element
        if head.tag != "csymbol":
            return FUNCTIONS[head.tag](*map(evaluate, operands))
        history = scope[operands[0].text or ""].history
        if not history:
            return evaluate(operands[0])
        delay = evaluate(operands[1]) if head.text == "Delay" else self.dt
        step = math.floor((self.time - delay) / self.dt + 0.501)
        return history[min(max(step, 0), len(history) - 1)]

    def solve(self, definition: Element, quantity: Quantity, otherwise: float = 0) -> float:
        if definition[0].tag == "math":
            return self.evaluate(definition[0][0][2], quantity.scope)
        for case in definition[0]:
            if len(case) == 1 or self.evaluate(case[0][0][0], quantity.scope):
                return self.solve(case[-1], quantity)
        return otherwise

    def value(self, quantity: Quantity) -> float:
        if quantity in self.values:
            return self.values[quantity]
        if quantity.get(".//reference", "port-id"):
            scale = SCALES[quantity.get(".//value-type", "unit-id")]
            return REDUCTIONS[quantity.get(".//*[@type='reduction']", "sub-type") or "sum"](
                [self.value(source) * SCALES[source.get(".//value-type", "unit-id")] / scale
                 for source in quantity.sources])
        definitions = [quantity.override, quantity.element.find("initial-value/definition"),
                       quantity.element.find("implementation/definition")]
        self.values[quantity] = self.solve(next(d for d in definitions if d is not None), quantity)
        return self.values[quantity]

    def move(self, states: list[float], time: float) -> None:
        self.time = time
        self.values = {q: self.value(q) for q in self.of_type("static-parameter")}
        self.values.update(zip(self.states, states))
        for quantity in self.quantities.values():
            self.value(quantity)

    def fire(self, order: str) -> None:
        self.values.update({q: self.solve(event, q, self.value(q)) for q in self.quantities.values()
                            for event in q.element.findall(f".//*[@order='{order}']/definition")})

    def rates(self) -> list[float]:
        return [self.solve(one(q.element, "implementation/definition"), q) for q in self.states]

    def step(self) -> None:
        for quantity, value in [(q, self.value(q)) for q in self.quantities.values()]:
            quantity.history.append(value)
        self.fire("before")
        time, start, slopes = self.time, [self.value(q) for q in self.states], [self.rates()]
        if one(self.root, ".//integration").get("name") != "euler":
            for span in (self.dt / 2, self.dt / 2, self.dt):
                self.move([x + span * k for x, k in zip(start, slopes[-1])], time + span)
                slopes.append(self.rates())
            slopes = [[(a + 2 * b + 2 * c + d) / 6 for a, b, c, d in zip(*slopes)]]
        self.move([x + self.dt * k for x, k in zip(start, slopes[0])], time + self.dt)
        self.fire("after")


def main(model: str, result: str) -> None:
    root = ElementTree.parse(model).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    simulation = Simulation(root)
    with open(result, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 10 and rows[0].keys() == {"time", *simulation.quantities}, rows[0].keys()
    for row in rows:
        for name, quantity in simulation.quantities.items():
            ours = simulation.value(quantity)
            if not math.isclose(float(row[name]), ours, rel_tol=1e-9, abs_tol=1e-9):
                sys.exit(f"at {row['time']}, {name} is {row[name]} and not {ours}")
        simulation.step()


if __name__ == "__main__":
    main(*sys.argv[1:])
