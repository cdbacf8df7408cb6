"""Flocking, Schelling and wolves on Mesa 3.3, to the same rules as Stoa's examples.

`python on_mesa.py [SEEDS [MODEL...]]`. Each line has the mean time of a run after its set-up, and statistics to hold
against those that `cargo bench --bench crowds` prints.
"""

import math
import sys
import time

import numpy as np
from mesa import Agent, Model
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid


class Bird(ContinuousSpaceAgent):
    def __init__(self, model, vision):
        super().__init__(model.sky, model)
        angle = self.random.uniform(0, math.tau)
        self.position = model.rng.random(2) * model.sky.size
        self.heading = np.array([math.cos(angle), math.sin(angle)])
        self.speed, self.vision, self.separation = 1.0, vision, 1.0
        self.cohere, self.separate, self.align = 0.03, 0.015, 0.05

    def step(self):
        others, distances = self.get_neighbors_in_radius(self.vision)
        if others:
            offsets = self.space.calculate_difference_vector(self.position, others)
            pulls = self.cohere - self.separate * (distances < self.separation)
            headings = np.add.reduce([other.heading for other in others])
            heading = self.heading + (pulls @ offsets + headings * self.align) / len(others)
            self.heading = heading / math.hypot(*heading)
        self.position = self.position + self.heading * self.speed
        self.model.seen += len(others)


class Flocking(Model):
    TICKS = 100
    SIZES = {"small": (100, 200, 5.0), "large": (150, 400, 15.0)}

    def __init__(self, seed, side, birds, vision):
        super().__init__(seed=seed)
        self.sky = ContinuousSpace([[0, side], [0, side]], torus=True, random=self.random, n_agents=birds)
        Bird.create_agents(self, birds, vision)

    def step(self):
        self.seen = 0
        self.agents.shuffle_do("step")

    def statistics(self):
        return {"neighbours": self.seen / len(self.agents)}


class Resident(CellAgent):
    def __init__(self, model, group):
        super().__init__(model)
        self.cell, self.group, self.happy = model.town.select_random_empty_cell(), group, False

    def step(self):
        neighbours = self.cell.get_neighborhood(self.model.radius).agents
        self.happy = sum(other.group == self.group for other in neighbours) >= self.model.minimum_to_be_happy
        if not self.happy:
            self.cell = self.model.town.select_random_empty_cell()


class Schelling(Model):
    TICKS = 20
    SIZES = {"small": (40, 1000, 1, 3), "large": (100, 8000, 2, 8)}

    def __init__(self, seed, side, agents, radius, minimum_to_be_happy):
        super().__init__(seed=seed)
        self.town = OrthogonalMooreGrid((side, side), capacity=1, random=self.random)
        self.radius, self.minimum_to_be_happy = radius, minimum_to_be_happy
        self.unhappy = Resident.create_agents(self, agents, [number % 2 for number in range(agents)])
        # Mesa works out each neighbourhood once, which counts as set-up.
        for cell in self.town.all_cells:
            cell.get_neighborhood(radius)

    def step(self):
        self.unhappy.do("step")
        self.unhappy.select(lambda agent: not agent.happy, inplace=True)

    def statistics(self):
        return {"unhappy": len(self.unhappy)}


class Animal(Agent):
    def __init__(self, model, cell, energy, fertility, meal):
        super().__init__(model)
        self.cell, self.energy, self.fertility, self.meal = cell, energy, fertility, meal

    def step(self):
        self.cell = self.cell.neighborhood.select_random_cell()
        self.energy -= 1
        if self.eat():
            self.energy += self.meal
        if self.energy < self.LEAST_ENERGY:
            self.remove()
        elif self.random.random() < self.fertility:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy, self.fertility, self.meal)


class Sheep(Animal, CellAgent):
    LEAST_ENERGY = 1

    def eat(self):
        model, at = self.model, self.cell.coordinate
        is_grown = model.grown_at.get(at, 0) <= model.steps
        if is_grown:
            model.grown_at[at] = model.steps + model.regrowth
        return is_grown


class Wolf(Animal):
    """Nobody looks for a wolf, so it is not among the agents of its cell."""

    LEAST_ENERGY = 0

    def eat(self):
        prey = next(iter(self.cell.get_neighborhood(1, True).agents), None)
        if prey:
            prey.remove()
        return prey is not None


class Wolves(Model):
    TICKS = 100
    SIZES = {"small": (25, 60, 40, 0.2, 0.1, 20), "large": (100, 1000, 500, 0.4, 0.2, 10)}

    def __init__(self, seed, side, sheep, wolves, sheep_fertility, wolf_fertility, regrowth):
        super().__init__(seed=seed)
        cells, self.regrowth = OrthogonalMooreGrid((side, side), random=self.random).all_cells, regrowth
        for kind, count, fertility, meal in [(Sheep, sheep, sheep_fertility, 5), (Wolf, wolves, wolf_fertility, 13)]:
            for _ in range(count):
                kind(self, cells.select_random_cell(), self.random.uniform(1, 2 * meal), fertility, meal)
        # The first tick in which each cell's grass can be eaten, which spares a countdown.
        self.grown_at = {}
        for cell in cells:
            if self.random.random() < 0.5:
                self.grown_at[cell.coordinate] = 1 + self.random.randint(1, regrowth)
            cell.neighborhood, cell.get_neighborhood(1, True)

    def step(self):
        self.agents_by_type[Sheep].shuffle_do("step")
        self.agents_by_type[Wolf].shuffle_do("step")

    def statistics(self):
        return {"sheep": len(self.agents_by_type[Sheep]), "wolves": len(self.agents_by_type[Wolf])}


def play(kind, size, seeds):
    seconds, means = 0.0, {}
    for seed in range(seeds):
        model = kind(seed, *kind.SIZES[size])
        for _ in range(kind.TICKS):
            start = time.process_time()
            model.step()
            seconds += (time.process_time() - start) / seeds
            for name, value in model.statistics().items():
                means[name] = means.get(name, 0) + value / seeds / kind.TICKS
    each = f", {seconds * 1e9 / kind.TICKS / sum(means.values()):.0f} ns a step" if kind is Wolves else ""
    statistics = ", ".join(f"{name} {mean:.2f}" for name, mean in means.items())
    print(f"{kind.__name__.lower()}, {size}: {seconds * 1e3:.1f}ms a run{each}; mean {statistics}")


if __name__ == "__main__":
    MODELS = {"flocking": Flocking, "schelling": Schelling, "wolves": Wolves}
    for name in sys.argv[2:] or MODELS:
        for size in ["small", "large"]:
            play(MODELS[name], size, int(sys.argv[1]) if sys.argv[1:] else 10)
