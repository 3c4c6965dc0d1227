"""Prints a square sheet of heart cells as PHML.  One corner starts a wave."""

import argparse
import math
import sys
from collections.abc import Iterator

from phml import Module, edge, write_model

# Beeler and Reuter's gates: the start, and the rates of opening and of closing in 1/ms.
GATES = {
    "m": (0.011, "(V + 47.000001) / (1 - exp(-0.1 * (V + 47.000001)))", "40 * exp(-0.056 * (V + 72))"),
    "h": (0.988, "0.126 * exp(-0.25 * (V + 77))", "1.7 / (exp(-0.082 * (V + 22.5)) + 1)"),
    "j": (0.975, "0.055 * exp(-0.25 * (V + 78)) / (exp(-0.2 * (V + 78)) + 1)",
          "0.3 / (exp(-0.1 * (V + 32)) + 1)"),
    "d": (0.003, "0.095 * exp(-0.01 * (V - 5)) / (exp(-0.072 * (V - 5)) + 1)",
          "0.07 * exp(-0.017 * (V + 44)) / (exp(0.05 * (V + 44)) + 1)"),
    "f": (0.994, "0.012 * exp(-0.008 * (V + 28)) / (exp(0.15 * (V + 28)) + 1)",
          "0.0065 * exp(-0.02 * (V + 30)) / (exp(-0.2 * (V + 30)) + 1)"),
    "x": (0.0001, "0.0005 * exp(0.083 * (V + 50)) / (exp(0.057 * (V + 50)) + 1)",
          "0.0013 * exp(-0.06 * (V + 20)) / (exp(-0.04 * (V + 20)) + 1)"),
}


def add_beeler_reuter(channels: Module) -> None:
    for gate, (start, opening, closing) in GATES.items():
        channels.variable(f"alpha_{gate}", opening)
        channels.variable(f"beta_{gate}", closing)
        channels.state(gate, str(start), f"alpha_{gate} * (1 - {gate}) - beta_{gate} * {gate}")
    channels.parameter("g_Na", "4")
    channels.parameter("g_s", "0.09")
    channels.state("Ca", "1e-7", "-1e-7 * I_s + 0.07 * (1e-7 - Ca)")
    channels.variable("I_Na", "(g_Na * m * m * m * h * j + 0.003) * (V - 50)")
    channels.variable("I_s", "g_s * d * f * (V + 82.3 + 13.0287 * ln(Ca))")
    channels.variable("I_x", "0.8 * x * (exp(0.04 * (V + 77)) - 1) / exp(0.04 * (V + 35))")
    channels.variable("I_K", "1.4 * (exp(0.04 * (V + 85)) - 1)"
                      " / (exp(0.08 * (V + 53)) + exp(0.04 * (V + 53)))"
                      " + 0.07 * (V + 23.000001) / (1 - exp(-0.04 * (V + 23.000001)))")
    channels.variable("I_ion", "I_Na + I_s + I_x + I_K")


def add_aliev_panfilov(channels: Module) -> None:
    """The model's unit of voltage is 100 mV from rest, and that of time 12.9 ms."""
    channels.parameter("a", "0.15")
    channels.variable("u", "(V + 84.624) * 0.01")
    channels.variable("epsilon", "0.002 + 0.2 * w / (u + 0.3)")
    channels.state("w", "0", "epsilon * (-w - 8 * u * (u - a - 1)) / 12.9")
    channels.variable("I_ion", "(8 * u * (u - a) * (u - 1) + u * w) * (100 / 12.9)")


CELLS = {"beeler-reuter": add_beeler_reuter, "aliev-panfilov": add_aliev_panfilov}


def make_cell(model: str) -> tuple[list[Module], list[str]]:
    """A template with a membrane and its channels, and the edges inside it."""
    cell = Module("cell", is_template=True)
    cell.port("V", "out")
    cell.port("neighbours", "in")

    membrane = Module("membrane", cell)
    membrane.parameter("g_gap", "0.5")
    membrane.input("I_ion")
    membrane.input("V_sum", "sum")
    membrane.input("neighbours", "degree", port="V_sum", is_static=True)
    membrane.state("V", "-84.624", "g_gap * (V_sum - neighbours * V) - I_ion")
    membrane.output("V")

    channels = Module("channels", cell)
    channels.input("V")
    CELLS[model](channels)
    channels.output("I_ion")
    return [cell, membrane, channels], [
        edge(membrane.end("V"), channels.end("V")),
        edge(channels.end("I_ion"), membrane.end("I_ion")),
        edge(membrane.end("V"), cell.end("V"), "forwarding"),
        edge(cell.end("neighbours"), membrane.end("V_sum"), "forwarding")]


def junctions(cell: Module, side: int) -> Iterator[str]:
    for i in range(side * side):
        for other in [i + 1] * (i % side + 1 < side) + [i + side] * (i // side + 1 < side):
            yield edge(cell.end("V", i), cell.end("neighbours", other))
            yield edge(cell.end("V", other), cell.end("neighbours", i))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variables", type=float, help="about how many quantities, such as 1e6")
    parser.add_argument("--cell", choices=list(CELLS), default="beeler-reuter")
    options = parser.parse_args()

    modules, inner_edges = make_cell(options.cell)
    cell, membrane, _ = modules
    per_cell = sum(len(module.quantities) for module in modules)
    side = max(2, math.ceil(math.sqrt(options.variables / per_cell)))
    instances = (cell.instance(i, values={(membrane, "V"): 0} if max(divmod(i, side)) < 6 else {})
                 for i in range(side * side))
    edges = (each for part in (inner_edges, junctions(cell, side)) for each in part)
    write_model(sys.stdout, modules, edges, instances, step=0.01, length=50)


if __name__ == "__main__":
    main()
