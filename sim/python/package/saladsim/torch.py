"""Models as PyTorch modules: load one that `learned` plays, or train one and save it for `learned`."""

import json
import os
from collections.abc import Collection
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from . import _native
from ._game import Game
from ._keywords import File
from ._policy import Policy

__all__ = ["Network"]

# The logit of an action that is not legal. It is finite, so that an entropy needs no special case.
NEVER = -1e9
MAX_WIDTH = 4096


class _Head(nn.Module):  # type: ignore[misc]
    """One kind of decision. Its layers are in the order of a model's file."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.enter = nn.Linear(inputs, width)
        self.deepen = nn.Linear(width, width)
        self.pool = nn.Linear(width, width)
        self.compare = nn.Linear(width, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)
        self.value = nn.Linear(width, 1)

    def forward(self, features: Tensor, owners: Tensor, weights: Tensor, decisions: int) -> tuple[Tensor, Tensor]:
        """A score for each row, and a value for each decision.

        `owners` gives each row's decision, and `weights` gives its weight in the mean of that decision's rows.
        """
        rows = self.deepen(self.enter(features).relu()).relu()
        sums = rows.new_zeros(decisions, rows.shape[1]).index_add(0, owners, rows * weights.unsqueeze(1))
        counts = rows.new_zeros(decisions).index_add(0, owners, weights).clamp(min=1)
        wholes = self.pool(sums / counts.unsqueeze(1))
        scores = self.score((self.compare(rows) + wholes[owners]).relu())
        return scores.squeeze(1), self.value(wholes.relu()).squeeze(1)


def _evaluate(heads: Collection[_Head], features: Tensor, marks_copies: bool) -> tuple[Tensor, Tensor]:
    """From features `[decisions, rows, columns]`: a score for each row, and a value for each decision.

    A row starts with a flag for each head. Cards that are equally good have copies of one row. If the last column
    `marks_copies`, such a row counts only once in its decision's mean.
    """
    logits = features.new_zeros(features.shape[:2])
    values = features.new_zeros(len(features))
    for column, head in enumerate(heads):
        decisions, places = features[:, :, column].nonzero(as_tuple=True)
        if len(decisions):
            own, owners = decisions.unique_consecutive(return_inverse=True)
            rows = features[decisions, places]
            weights = 1 - rows[:, -1] if marks_copies else torch.ones_like(rows[:, -1])
            scores, value = head(rows.narrow(1, len(heads), head.enter.in_features), owners, weights, len(own))
            logits = logits.index_put((decisions, places), scores)
            values = values.index_put((own,), value)
    return logits, values


def _by_action(scores: Tensor, mask: Tensor) -> Tensor:
    """Gives each action its row's score. Fewer rows than actions are those of `legal_features`."""
    if scores.shape == mask.shape:
        return scores
    return scores.gather(1, ((mask != 0).cumsum(dim=1) - 1).clamp(min=0))


class Network(nn.Module):  # type: ignore[misc]
    """The network of `salad train`, for a game.

    `model` is a file, or `"learned"` with any of its options. Without one, the weights are fresh, and each hidden layer
    has `width` units. It reads the array that its `observe` names, so pass that to an environment.
    """

    def __init__(self, game: Game | str, model: File | None = None, *, width: int | None = None) -> None:
        super().__init__()
        if width is not None and (model is not None or not 1 <= width <= MAX_WIDTH):
            raise ValueError(f"width is from 1 to {MAX_WIDTH}, and only for a new network")
        self.game = Game(game) if isinstance(game, str) else game
        options = self.game._setting.native()
        found = _native.new_model(options) if model is None else _native.load_model(options, os.fspath(model))
        self._format, self.observe, self._origin, heads = found
        self._steps = [steps for *_, steps in heads]
        self.heads = nn.ModuleDict({name: _Head(inputs, own or width or 64) for name, inputs, own, *_ in heads})
        if model is not None:
            flat = torch.tensor([weight for *_, weights, _ in heads for weight in weights])
            sizes = [parameter.numel() for parameter in self.parameters()]
            for parameter, weights in zip(self.parameters(), flat.split(sizes), strict=True):
                parameter.data.copy_(weights.view_as(parameter))

    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """From features `[..., rows, columns]` and a mask `[..., actions]`: a logit for each action, and the value.

        A row is an action, or in `legal_features` a legal action. The order of the rows does not matter and those of
        zeros are passed over, so a learner may also keep only some rows, with their entries of the mask.
        """
        flat = features.reshape(-1, *features.shape[-2:])
        scores, values = _evaluate(self.heads.values(), flat, self.game.name == "tricks" and self.observe == "features")
        logits = _by_action(scores, mask.reshape(len(flat), -1)).view(mask.shape)
        return logits.masked_fill(mask == 0, NEVER), values.view(mask.shape[:-1])

    def policy(self, label: str = "network") -> Policy:
        """Plays the highest logit of the weights as they are at each call, in a tournament or as an opponent."""
        return Policy(self._best, label=label, batched=True, observe=self.observe)

    def _best(self, features: NDArray[np.float32], masks: NDArray[np.bool_]) -> Any:
        device = next(self.parameters()).device
        with torch.no_grad():
            logits, _ = self(torch.from_numpy(features).to(device), torch.from_numpy(masks).to(device))
        return logits.argmax(dim=1).cpu().numpy()

    def save(self, path: File, *others: Game) -> None:
        """Writes a model for `learned:model=PATH`, in place of any file there.

        The model may play under the rules and at the table of its own game, of the model that it came from, and of each
        of the `others`.
        """
        if self._format == 1:
            raise ValueError("a model of format 1 can be loaded and played, but no new model is saved in that format")
        origin = json.loads(self._origin)
        steps = self._steps
        for game in [self.game, *others]:
            if game.name != self.game.name:
                raise ValueError(f"the network plays {self.game.name}, not {game.name}")
            newest, _, text, heads = _native.new_model(game._setting.native())
            met = json.loads(text)
            origin["command"] = met["command"]
            origin["players"] = sorted({*origin["players"], *met["players"]})
            origin["rules"] += [rules for rules in met["rules"] if rules not in origin["rules"]]
            # Only the newest format has the same features in both encodings.
            if self._format == newest:
                origin["encoding"] = max(origin["encoding"], met["encoding"])
            if len(heads) > len(steps) and met["encoding"] > 2:
                raise ValueError("the network reads older features, which cannot show the rules of one of the games")
            steps = [max(count, needed) for count, (*_, needed) in zip(steps, heads, strict=False)]
        heads = [
            (name, head.enter.in_features, head.enter.out_features, _weights(head), count)
            for (name, head), count in zip(self.heads.items(), steps, strict=True)
        ]
        _native.save_model(os.fspath(path), self._format, json.dumps(origin), heads)


def _weights(head: _Head) -> list[float]:
    return [weight for parameter in head.parameters() for weight in parameter.detach().flatten().tolist()]
