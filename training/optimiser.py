"""Muon for the weights and Adam for the biases, in a form that a CUDA graph can hold."""

import torch
from model import Network
from torch import Tensor
from torch.nn import functional

MOMENTUM, DECAY = 0.95, 0.02
BIAS_RATE = 0.3  # over that of the weights


def orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps that bring the singular values of wide matrices near 1."""
    x = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x


def as_wide(weights: Tensor) -> Tensor:
    matrix = weights.flatten(1)
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


class Optimiser:
    """All layers' matrices are padded to one size, so that a step takes few launches."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.matrices = [as_wide(weights.detach()) for weights in network.weights]
        self.rows, self.columns = (max(m.shape[axis] for m in self.matrices) for axis in (0, 1))
        device = self.matrices[0].device
        self.momenta = torch.zeros(len(self.matrices), self.rows, self.columns, device=device)
        self.rate, self.bias_rate = torch.zeros((), device=device), torch.zeros((), device=device)
        self.adam = torch.optim.Adam(
            network.biases,
            self.bias_rate,
            (0.9, 0.99),
            fused=True,
            capturable=device.type == "cuda",
        )

    def set_rate(self, rate: float) -> None:
        self.rate.fill_(rate)
        self.bias_rate.fill_(BIAS_RATE * rate)

    def step(self) -> None:
        """Batches count alike whatever their gradient's size, and not at all if it overflowed."""
        wide = [as_wide(weights.grad) for weights in self.network.weights]
        padded = [
            functional.pad(g, (0, self.columns - g.shape[1], 0, self.rows - g.shape[0]))
            for g in wide
        ]
        gradients = torch.stack(padded)
        gradients = (gradients / gradients.norm()).nan_to_num(0, 0, 0)
        self.momenta.lerp_(gradients, 1 - MOMENTUM)
        steps = self.rate * orthogonal(gradients.lerp(self.momenta, MOMENTUM)).float()
        kept = 1 - DECAY * self.rate
        for matrix, step in zip(self.matrices, steps, strict=True):
            matrix.mul_(kept).sub_(step[: matrix.shape[0], : matrix.shape[1]])
        for biases in self.network.biases:
            biases.grad.nan_to_num_(0, 0, 0)
        self.adam.step()
