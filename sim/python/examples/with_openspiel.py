"""OpenSpiel's ISMCTS plays one hand of Salad against three `heuristic`.

pip install open_spiel
"""

import numpy as np
import pyspiel
import saladsim
import saladsim.openspiel
from open_spiel.python.algorithms import ismcts, mcts

game = pyspiel.load_game("salad_tricks", {"hand": "no_hearts"})
rng = np.random.RandomState(1)
searcher = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(random_state=rng), 1.0, 50, random_state=rng)
heuristic = saladsim.Agent("heuristic")
state = game.new_initial_state()
while not state.is_terminal():
    if state.is_chance_node():
        state.apply_action(rng.randint(len(state.chance_outcomes())))
    else:
        state.apply_action(searcher.step(state) if state.current_player() == 0 else heuristic.act(state.state))
print("Points:", state.state.scores)
