"""Models in PyTorch, and back."""

import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
import saladsim
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from saladsim.torch import Network

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MODELS = Path(__file__).parents[3] / "agents/models"
GAMES = [("tricks", {}), ("master", {"talk": True}), ("solo", {"placement": "ends", "knowledge": "expert"})]


def scores(network, state):
    mask = torch.zeros(len(state.game.action_names))
    mask[state.legal_actions()] = 1
    logits, _ = network(torch.from_numpy(state.observation(observe=network.observe)), mask)
    return {action: logits[action].item() for action in state.legal_actions()}


@pytest.mark.parametrize(("name", "rules"), GAMES)
@pytest.mark.parametrize("model", ["learned", "learned:size=small", "format 1"])
def test_a_model_scores_as_learned_does(name, rules, model):
    allowed = 1e-3 if model == "format 1" else 0.3
    model = f"learned:model={MODELS / name}.safetensors" if model == "format 1" else model
    game = saladsim.Game(name, **rules)
    network = Network(game, model)
    agent = saladsim.Agent(f"{model}{',' if ':' in model else ':'}any_rules=true")
    state = game.start(seed=1)
    while state.turn is not None:
        assert scores(network, state) == pytest.approx(agent.values(state), abs=allowed, rel=allowed)
        state.play(agent.act(state))


def test_an_older_network_is_refused_under_rules_that_its_features_cannot_show():
    with pytest.raises(ValueError, match="older features"):
        Network(saladsim.Game("tricks", preset="king"), MODELS / "tricks.safetensors")


@pytest.mark.parametrize(("name", "rules"), [*GAMES, ("tricks", {"preset": "trex"})])
def test_a_new_network_is_saved_for_learned(name, rules, tmp_path):
    torch.manual_seed(1)
    game = saladsim.Game(name, **rules)
    network = Network(game, width=20)
    network.save(tmp_path / "bot")
    agent = saladsim.Agent(f"learned:model={tmp_path / 'bot'}")
    state = game.start(seed=1)
    while state.turn is not None:
        assert scores(network, state) == pytest.approx(agent.values(state), abs=0.02)
        state.play(agent.act(state))
    assert load_file(tmp_path / "bot").keys() == {key.removeprefix("heads.") for key in network.state_dict()}


def test_a_loaded_model_is_saved_with_the_same_weights(tmp_path):
    Network("tricks", "learned:size=small").save(tmp_path / "bot", saladsim.Game("tricks", preset="three-players"))
    small = MODELS / "tricks-small.safetensors"
    labels = [json.loads(safe_open(path, "pt").metadata()["salad"]) for path in [small, tmp_path / "bot"]]
    assert labels[0]["sha256"] == labels[1]["sha256"]
    assert labels[1]["players"] == [3, 4, 5, 6, 7, 8]
    with pytest.raises(ValueError, match="format 1"):
        Network("tricks", MODELS / "tricks.safetensors").save(tmp_path / "first")


def test_what_no_model_can_hold_is_refused(tmp_path):
    network = Network("master")
    network.save(tmp_path / "bot")
    saved = (tmp_path / "bot").read_bytes()
    with pytest.raises(ValueError, match="never did in training"):
        saladsim.tournament("master", f"learned:model={tmp_path / 'bot'}", talk=True)
    with pytest.raises(ValueError, match="it plays master, not solo"):
        Network("solo", tmp_path / "bot")
    for weight in [40, np.nan]:
        network.heads["play"].score.weight.data[0, 0] = weight
        with pytest.raises(ValueError, match="the head play has the weight"):
            network.save(tmp_path / "bot")
    assert (tmp_path / "bot").read_bytes() == saved


def test_a_network_plays_alike_as_a_policy_and_as_an_outside_bot():
    bot = shlex.join([sys.executable, str(Path(__file__).parents[1] / "examples/network_bot.py")])
    agents = [Network("master", "learned").policy(), f"exec:shared=true,observe=features,cmd={bot}"]
    first, second = (saladsim.tournament("master", agent, "heuristic", games=8, seed=1, threads=1) for agent in agents)
    assert first["score"].tolist() == second["score"].tolist()
