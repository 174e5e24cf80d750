"""What one tree costs with seven rules and four losses, beside NumPy drawing its Betas."""

import time

import numpy as np
from measuring import compare

from proofcheck import simulate
from proofcheck.simulation.trees import Configuration, draw_trees

POINTS = [(0.05, 0.05), (0.2, 0.25), (0.1, 0.45), (0.45, 0.1)]
TREES = 1024


def betas(floor):
    """The time of the same calls to NumPy, with nothing around them."""
    shapes = []

    class Recorder:
        def beta(self, a, b, size):
            shapes.append((a, b, size))
            return rng.beta(a, b, size)

    rng = np.random.default_rng(0)
    for point in POINTS:
        draw_trees(Configuration(*point, min_shape=floor), 12, TREES, Recorder())
    start = time.process_time()
    for a, b, size in shapes:
        rng.beta(a, b, size)
    return time.process_time() - start


def ours(floor):
    start = time.process_time()
    for point in POINTS:
        simulate(*point, trees=TREES, min_shape=floor, jobs=1)
    return time.process_time() - start


def matrix_product():
    """The Jaccard risks alone, as one float64 product."""
    y = np.arange(4096)
    losses = np.bitwise_count(y[:, None] ^ y) / np.maximum(np.bitwise_count(y[:, None] | y), 1)
    masses, start = np.random.default_rng(0).random((TREES, 4096)), time.process_time()
    masses @ losses
    return (time.process_time() - start) * len(POINTS)


def large(trees):
    simulate(0.2, 0.2, n=20, trees=1, jobs=1)
    start = time.process_time()
    simulate(0.2, 0.2, n=20, trees=trees, jobs=1)
    return f"{(time.process_time() - start) / trees:.2f} s a tree"


if __name__ == "__main__":
    simulate(0.1, 0.1, trees=2, jobs=1)  # compile first
    print(f"{'µs a tree, best of 5':24}{'Betas':>8}{'ours':>8}{'ratio':>7}{'matrix product':>16}")
    for floor in 0.1, 0:
        rounds = [(betas(floor), ours(floor), matrix_product()) for _ in range(5)]
        drawn, total, naive = np.min(rounds, axis=0) * 1e6 / TREES / len(POINTS)
        print(f"{f'min-shape {floor}':24}{drawn:8.0f}{total:8.0f}{total / drawn:7.2f}{naive:16.0f}")
    compare([(f"{trees} trees", 20, large, trees) for trees in (4, 32)])
