"""Draw the manual's learning curve from its CSV file. Needs matplotlib.

python examples/train_solitaire.py --curve docs/_static/learning_curve.csv
python tools/plot_learning_curve.py
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from cantstop import Rules, bots, simulate

CURVE = Path(__file__).parents[1] / "docs" / "_static" / "learning_curve.csv"

steps, turns = np.loadtxt(CURVE, delimiter=",", skiprows=1, unpack=True)
baseline = simulate([bots.RuleOf28()], games=100_000, rules=Rules(1), seed=10**9).mean_turns

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "curve", "font.family": "sans-serif"})
figure, axes = plt.subplots(figsize=(6.4, 3.4), layout="constrained")
axes.loglog(steps, turns, "o-", markersize=4, label="Learned policy")
axes.axhline(baseline, color="gray", linestyle="--", label="Rule of 28")
axes.set(xlabel="Steps of training", ylabel="Turns a game (fewer is better)")
ticks = [tick for tick in (8, 10, 15, 20, 30, 50) if tick < 1.2 * turns.max()]
axes.set_yticks(ticks, [str(tick) for tick in ticks])
axes.set_xticks([10**5, 10**6, 10**7], ["100,000", "1 million", "10 million"])
axes.minorticks_off()
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False)
figure.savefig(CURVE.with_suffix(".svg"), metadata={"Date": None, "Creator": None})
