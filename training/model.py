"""The networks, as the tables of layers that app/lib/network runs."""

from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor, nn
from torch.nn import functional

GROUP = 16  # channels come in multiples of this, and there are as many facts
FEATURES, ANSWERS = 32, 12

Kind = IntEnum("Kind", "SAME DOWN UP", start=0)
SIDES = {Kind.SAME: 3, Kind.DOWN: 2, Kind.UP: 1}


@dataclass(frozen=True)
class Layer:
    kind: Kind
    source: int  # tensors
    target: int
    inputs: int
    outputs: int  # four for each channel, going up
    adds: bool = False
    rectifies: bool = False


def u_net(widths: tuple[int, int, int], blocks: tuple[int, int, int, int, int]) -> list[Layer]:
    """`blocks` counts the residual pairs on each of three grids, on the way down and up again.

    Each grid has two tensors: an odd one that is added to, and an even one for what is passed on.
    """

    def pairs(grid: int, count: int) -> list[Layer]:
        main, spare, width = 2 * grid + 1, 2 * grid, widths[grid]
        first = Layer(Kind.SAME, main, spare, width, width, rectifies=True)
        return [first, Layer(Kind.SAME, spare, main, width, width, adds=True)] * count

    fine, middle, coarse = widths
    return [
        Layer(Kind.SAME, 0, 1, FEATURES, fine, rectifies=True),
        *pairs(0, blocks[0]),
        Layer(Kind.DOWN, 1, 3, fine, middle),
        *pairs(1, blocks[1]),
        Layer(Kind.DOWN, 3, 5, middle, coarse),
        *pairs(2, blocks[2]),
        Layer(Kind.UP, 5, 3, coarse, 4 * middle, adds=True),
        *pairs(1, blocks[3]),
        Layer(Kind.UP, 3, 1, middle, 4 * fine, adds=True, rectifies=blocks[4] == 0),
        *pairs(0, blocks[4]),
        Layer(Kind.SAME, 1, 0, fine, GROUP),
    ]


TABLES = {
    "small": u_net((32, 32, 48), (0, 1, 1, 1, 0)),
    "large": u_net((64, 96, 128), (0, 2, 1, 1, 1)),
}


def spread(sums: Tensor) -> Tensor:
    """Outputs in the order [group][row][column][channel] become a grid twice as fine."""
    batch, outputs, height, width = sums.shape
    parts = sums.permute(0, 2, 3, 1).reshape(batch, height, width, -1, 2, 2, GROUP)
    fine = parts.permute(0, 1, 4, 2, 5, 3, 6).reshape(batch, 2 * height, 2 * width, outputs // 4)
    return fine.permute(0, 3, 1, 2)


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, layers: list[Layer]) -> None:
        super().__init__()
        self.layers = layers
        self.weights, self.biases = nn.ParameterList(), nn.ParameterList()
        for layer in layers:
            side = SIDES[layer.kind]
            gain = 0 if layer is layers[-1] else 0.3 if layer.adds else 1
            weights = torch.randn(layer.outputs, layer.inputs, side, side)
            self.weights.append(weights * gain / (side * layer.inputs**0.5))
            self.biases.append(torch.zeros(layer.outputs, GROUP))

    def forward(self, features: Tensor, facts: Tensor) -> Tensor:
        """N x 32 x H x W features and N x 16 facts give N x 12 x H x W changes, in scales."""
        tensors = {0: features}
        for layer, weights, biases in zip(self.layers, self.weights, self.biases, strict=True):
            stride, padding = 1 + (layer.kind == Kind.DOWN), int(layer.kind == Kind.SAME)
            kernel = weights.to(features.dtype, memory_format=torch.channels_last)
            sums = functional.conv2d(tensors[layer.source], kernel, None, stride, padding)
            sums = sums + (facts[:, None] * biases).sum(2).to(sums.dtype)[:, :, None, None]
            if layer.kind == Kind.UP:
                sums = spread(sums)
            if layer.adds:
                sums = sums + tensors[layer.target]
            tensors[layer.target] = sums.relu() if layer.rectifies else sums
        return tensors[self.layers[-1].target][:, :ANSWERS]
