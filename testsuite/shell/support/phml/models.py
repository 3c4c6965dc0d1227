"""Writes the models of phml.sh into the current folder."""

from collections.abc import Sequence

from phml import MILLIVOLT, VOLT, Module, edge, event, write_model


def save(name: str, modules: Sequence[Module], edges: Sequence[str] = (),
         instances: Sequence[str] = (), method: str = "euler") -> None:
    with open(f"{name}.phml", "w", encoding="utf-8") as file:
        write_model(file, modules, edges, instances, step=0.01, length=0.4, method=method)


def closed_forms() -> None:
    """x is sin (time), y is exp (-k time), and z is time - 1 from time 1 on."""
    module = Module("m")
    module.variable("force", "-stiffness * x")
    module.state("x", "0", "v")
    module.state("v", "1", "force")
    module.parameter("stiffness", "k / 2")
    module.parameter("k", "2")
    module.state("y", "1", "-k * y")
    module.variable("now", "time", max_delay=1)
    module.variable("z", "Delay(now, 1)")
    save("closed", [module], method="4th-rungekutta")


def operators() -> None:
    """Each variable is 1."""
    module = Module("m")
    module.parameter("x", "0.5")
    identities = [
        "(x < 1) / (x > 0) * (1 - (x - x))", "0 < x < 1", "not 0 < 2 * x < x", "2 * rem(2.5, 2)",
        "quotient(7, 4)", "factorial(4) / 24", "mean(0, 1, 2)", "max(0, 1, x)", "min(3, 1, 2)",
        "xor(x, 0)", "implies(0, 0)", "x > 1 or x and x", "ceiling(x) + floor(x)", "abs(-x) / x",
        "root(4 * x * x)", "log(10)", "ln(exp(1))", "(-x) ** 2 * 4", "-(-1)", "1 / (2 * x)",
        "0 if x > 1 else 1 if x else 2", "x != 1", "x == x", "1 >= x <= 1 or 1",
        "sec(x) * cos(x)", "csc(x) * sin(x)", "cot(x) * tan(x)", "sech(x) * cosh(x)",
        "csch(x) * sinh(x)", "coth(x) * tanh(x)"]
    identities += [f"arc{name}({name}(x + x))" for name in "sin cos tan sec csc cot".split()
                   for name in (name, name + "h")]
    for number, text in enumerate(identities):
        module.variable(f"one{number}", text)
    save("operators", [module])


def network(name: str, method: str) -> None:
    """Spiking cells with every sort of edge, and an algebraic chain through the instances."""
    count = 7
    organ = Module("organ")
    cell = Module("cell", organ, is_template=True)
    for port, direction in [("V", "out"), ("relay", "out"), ("near", "in"), ("left", "in"),
                            ("drive", "in")]:
        cell.port(port, direction)
    soma = Module("soma", cell)
    soma.input("current")
    soma.parameter("gain", "30")
    soma.state("V", "gain / 100", "gain * current - Delay(V, 0.05)", unit=MILLIVOLT, max_delay=0.1,
               events=event("V", "after", "V > 5", "0"))
    soma.state("spikes", "0", [("V < 1", "1")], events=event("spikes", "before", "V > 4", "V"))
    soma.output("V")
    synapse = Module("synapse", cell)
    synapse.variable("current", [("total > 0.01", "drive"), ("", "drive + 1000 * total")])
    synapse.input("total", "sum", unit=VOLT)
    synapse.input("degree", "degree", port="total")
    synapse.input("drive")
    synapse.input("V", unit=MILLIVOLT)
    synapse.input("left", "sum")
    synapse.variable("relay", "left / 2 + V if V > 1 else left")
    synapse.output("current")
    synapse.output("relay")

    pacer = Module("pacer")
    for reduction in ["max", "min", "mean"]:
        pacer.input(reduction, reduction, port="max" * (reduction != "max"), unit=MILLIVOLT)
    pacer.variable("wave", "sin(9 * time) + mean / 9", max_delay=0.01)
    pacer.variable("drive", "1.5 + DeltaTime(wave)")
    pacer.output("drive")

    edges = [edge(soma.end("V"), cell.end("V")), edge(soma.end("V"), synapse.end("V")),
             edge(synapse.end("current"), soma.end("current")),
             edge(synapse.end("relay"), cell.end("relay")),
             edge(cell.end("near"), synapse.end("total")),
             edge(cell.end("left"), synapse.end("left")),
             edge(cell.end("drive"), synapse.end("drive")),
             edge(pacer.end("drive"), cell.end("drive")), edge(cell.end("V"), pacer.end("max"))]
    edges += [edge(cell.end("V", (i * i + k) % count), cell.end("near", i))
              for i in range(count) for k in range(i % 3)]
    edges += [edge(cell.end("relay", i + 1), cell.end("left", i)) for i in range(count - 1)]
    instances = [cell.instance(i, "first" * (i == 0), {(soma, "gain"): 20 + i, (soma, "V"): -i}
                               if i % 2 else {}) for i in range(count)]
    save(name, [soma, synapse, cell, organ, pacer], edges, instances, method)


def hostile_names() -> None:
    module = Module('=a,"b" */ ??/ %s \\ é')
    module.state("errno", "1", "0")
    save("names", [module])


def faults() -> None:
    module = Module("m")
    module.state("x", "1", "-10")
    module.variable("bad", "ln(x - 0.05)")
    module.state("y", "0", "bad")
    save("nan", [module])

    module = Module("m")
    module.variable("a", "b + 1")
    module.variable("b", "a")
    save("cycle", [module])

    link = Module("link", is_template=True)
    link.input("before")
    link.variable("after", "before + 1")
    link.output("after")
    ring = [edge(link.end("after", i), link.end("before", (i + 1) % 3)) for i in range(3)]
    instances = [link.instance(i) for i in range(3)]
    save("ring", [link], ring, instances)
    save("unfed", [link], ring[1:], instances)
    save("dangling", [link], ring, instances[:2])


closed_forms()
operators()
network("network-euler", "euler")
network("network-rk4", "4th-rungekutta")
hostile_names()
faults()
