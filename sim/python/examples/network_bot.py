"""An outside bot that plays a PyTorch network, here the embedded model's.

salad play tricks "exec:shared=true,observe=features,cmd=python3 network_bot.py"
"""

import json
import sys

import torch
from saladsim.torch import Network

networks: dict[str, Network] = {}
for line in sys.stdin:
    request = json.loads(line)
    if request["game"] not in networks:
        networks[request["game"]] = Network(request["game"], "learned")
    with torch.no_grad():
        logits, _ = networks[request["game"]](torch.tensor(request["features"]), torch.tensor(request["action_mask"]))
    print(request["legal"][request["actions"].index(logits.argmax().item())], flush=True)
