import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch

from lectures_lib.bandits import UCB, EpsilonGreedy, Greedy, Uniform
from lectures_lib.mdp import MDP, QLearning, river_swim
from lectures_lib.plots import styles
from lectures_lib.plots.mdp import exploration_style, plot_chain, plot_occupancy

SLIPPERY = MDP([[[1, 0], [0.3, 0.7]], [[1, 0], [0, 1]]], [[0.1, 0], [0, 1]], start=1)


@pytest.fixture
def ax():
    return Figure().subplots()


def test_chain_writes_states_rewards_and_uncertain_probabilities(ax):
    plot_chain(SLIPPERY, ax)
    places = {text.get_text(): text.get_position() for text in ax.texts}
    assert set(places) == {"1", "2", "0.3", "0.7", "reward 0.1", "reward 1"}
    assert places["reward 0.1"][0] == 0 and places["reward 0.1"][1] < 0
    assert places["reward 1"][0] == 1 and places["reward 1"][1] > 0
    assert places["0.3"][0] == pytest.approx(0) and places["0.7"][0] == pytest.approx(0.5)


def test_chain_has_an_arrow_from_each_state_to_each_successor(ax):
    plot_chain(SLIPPERY, ax)
    ax.figure.draw_without_rendering()
    lines = [p for p in ax.patches if isinstance(p, FancyArrowPatch) and p.get_linewidth()]
    curves = [line.get_path().vertices for line in lines]
    moves = sorted((round(c[0, 0]), int(c[0, 1] > 0), round(c[-1, 0])) for c in curves)
    assert moves == [(0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 0, 0), (1, 1, 1)]


def test_chain_marks_the_start_and_names_the_actions():
    ax = plot_chain(SLIPPERY, actions=["rest", "swim"])
    plt.close(ax.figure)
    fills = [to_hex(p.get_facecolor()) for p in ax.patches if isinstance(p, Circle)]
    assert fills == ["#f2f2f2", "#f0e442"]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["rest", "swim"]


def test_a_long_chain_is_drawn_at_the_scale_of_a_short_one():
    def spacing(n_states):
        ax = plot_chain(river_swim(n_states))
        ax.figure.draw_without_rendering()
        plt.close(ax.figure)
        return np.ptp(ax.transData.transform([(0, 0), (1, 0)])[:, 0])

    assert spacing(14) == pytest.approx(spacing(6), rel=0.1)


def test_chain_refuses_what_it_cannot_draw(ax):
    with pytest.raises(TypeError, match="must be an MDP"):
        plot_chain(np.eye(2), ax)
    with pytest.raises(ValueError, match="two actions, got 3"):
        plot_chain(MDP(np.ones((1, 3, 1)), np.zeros((1, 3))), ax)
    with pytest.raises(ValueError, match="two names"):
        plot_chain(SLIPPERY, ax, actions=["left"])
    with pytest.raises(ValueError, match=r"transitions\[0, 0, 2\]"):
        plot_chain(MDP(np.full((3, 2, 3), 1 / 3), np.zeros((3, 2))), ax)


def test_occupancy_averages_the_shares_of_the_runs(ax):
    plot_occupancy([[[3, 1], [0, 0]], [[1, 3], [2, 2]]], ax, title="two runs")
    assert [bar.get_height() for bar in ax.patches] == pytest.approx([0.75, 0.25])
    assert [bar.get_center()[0] for bar in ax.patches] == pytest.approx([1, 2])
    # The first state's shares are 1 and 1/2, so their mean has standard error 1/4.
    assert ax.collections[0].get_segments()[0][:, 1] == pytest.approx([0.25, 1.25])
    assert ax.get_title() == "two runs"


def test_occupancy_of_a_single_run(ax):
    plot_occupancy([[[1, 0], [1, 2]]], ax)
    assert [bar.get_height() for bar in ax.patches] == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize(
    ("visits", "message"),
    [([[1, 2]], "shape"), ([[[0, 0]]], "at least one step"), ([[[-1, 2]]], "must lie in")],
)
def test_occupancy_refuses_bad_counts(ax, visits, message):
    with pytest.raises(ValueError, match=message):
        plot_occupancy(visits, ax)


@pytest.mark.parametrize(
    ("agent", "twin"),
    [
        (QLearning(epsilon=0), Greedy()),
        (QLearning(epsilon=1), Uniform()),
        (QLearning(epsilon=0.3), EpsilonGreedy()),
        (QLearning(epsilon=0, initial=10), QLearning()),
    ],
)
def test_style_follows_the_way_of_exploring(agent, twin):
    assert exploration_style(agent) == styles([twin])[0]


def test_style_refuses_other_agents():
    with pytest.raises(TypeError, match="must be a QLearning"):
        exploration_style(UCB())
