"""One network in training: its lessons on the GPU, its loss, and its step as a CUDA graph."""

from pathlib import Path

import numpy as np
import torch
from lessons import ANSWER, CHANNELS, FACTS, FEATURES, ROOTS, SCALE
from library import LESSON_SIDE
from model import GROUP, Network
from optimiser import Optimiser
from torch import Tensor

BATCH, CROP = 24, 96
EDGE = 8  # of a crop, where padding shows and nothing is scored
# Of the facts, lest a network learn each burst by them.
JITTER = (0, 0.15, 0.1, 0, 0.25, 0, 0, 0, 0, 0.08, 0.08)
LOSS_SCALE = 2048  # keeps gradients within the range of halves


def decibels(errors: Tensor, floor: float) -> Tensor:
    """Each crop counts by its ratio of errors, until they are too small to see."""
    return 10 * (errors.square().flatten(1).mean(1) + floor).log10().mean()


def rms(roots: Tensor) -> Tensor:
    return (roots.square().mean(4, keepdim=True) + 1e-10).sqrt()


def pooled(roots: Tensor, side: int) -> Tensor:
    """The roots of the light in squares of `side`."""
    squares = roots.square().unflatten(2, (-1, side)).unflatten(1, (-1, side))
    return (squares.mean((2, 4)) + 1e-10).sqrt()


def loss_of(crops: Tensor, answer: Tensor) -> Tensor:
    """Only errors against the truth: of the roots, of a pixel's light, and of that of squares.

    The answer is applied as sr_answer_for has it. What is brighter than 1 counts by its ratio.
    """
    crops, answer = (t[:, EDGE:-EDGE, EDGE:-EDGE].float() for t in (crops, answer))
    scaled = (crops[..., SCALE] * answer, crops[..., SCALE] * crops[..., ANSWER], crops[..., ROOTS])
    changes, missing, roots = (t.unflatten(3, (3, 4)) for t in scaled)
    truth, changed = roots + missing, (roots + changes).clamp(min=0.003)
    pixel, true_pixel = rms(roots) + changes.mean(4, keepdim=True), rms(truth)
    block, true_block = pooled(pixel, 8), pooled(true_pixel, 8)
    patch, true_patch = pooled(block, 5), pooled(true_block, 5)
    return (
        decibels((changed * pixel / rms(changed) - truth) / truth.clamp(min=1), 1.5e-5)
        + 0.5 * decibels((pixel - true_pixel) / true_pixel.clamp(min=1), 1.5e-6)
        + 0.12 * decibels((block - true_block) / true_block.clamp(min=1), 2e-7)
        + 0.06 * decibels((patch - true_patch) / true_patch.clamp(min=0.15), 3e-7)
    ) / 1.68


def losses(network: Network, crops: Tensor, facts: Tensor) -> tuple[Tensor, Tensor]:
    """With the network, and without."""
    features = crops[..., FEATURES].contiguous().permute(0, 3, 1, 2)
    changes = network(features, facts).permute(0, 2, 3, 1)
    return loss_of(crops, changes), loss_of(crops, torch.zeros_like(changes))


compiled_losses = torch.compile(losses, dynamic=False)


class Lessons:
    """The newest lessons that fit in `room` bytes."""

    def __init__(self, room: int) -> None:
        shape = (room // (2 * CHANNELS * LESSON_SIDE**2), LESSON_SIDE, LESSON_SIDE, CHANNELS)
        self.held = torch.zeros(shape, dtype=torch.half, device="cuda")
        self.count = 0
        self.jitter = torch.tensor(JITTER + (0,) * (GROUP - len(JITTER)), device="cuda")
        self.usable = torch.zeros((), device="cuda")

    def add(self, path: Path) -> None:
        self.held[self.count % len(self.held)] = torch.from_numpy(np.load(path))
        self.count += 1
        self.usable.fill_(min(self.count, len(self.held)) - 0.01)

    def draw(self) -> tuple[Tensor, Tensor]:
        """Crops and their facts."""
        which = (torch.rand(BATCH, device="cuda") * self.usable).long()
        corners = torch.randint(LESSON_SIDE - CROP + 1, (2, BATCH, 1), device="cuda")
        rows, columns = corners + torch.arange(CROP, device="cuda")
        wide = self.held.view(torch.complex128)  # fewer, larger elements are gathered faster
        crops = wide[which[:, None, None], rows[:, :, None], columns[:, None, :]].view(torch.half)
        facts = self.held[:, 0, :GROUP, FACTS][which].float()
        return crops, facts + self.jitter * torch.randn_like(facts)


class Pupil:
    """Each has its own stream, so that several keep the GPU busy together."""

    def __init__(self, network: Network, lessons: Lessons) -> None:
        self.network, self.lessons = network.cuda(), lessons
        self.optimiser = Optimiser(self.network)
        self.gain = torch.zeros((), device="cuda")  # in dB, over the last few hundred steps
        self.stream, self.graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            for _ in range(3):
                self.step(*lessons.draw())
        torch.cuda.synchronize()
        with torch.cuda.graph(self.graph, stream=self.stream):
            self.step(*lessons.draw())

    def step(self, crops: Tensor, facts: Tensor) -> None:
        self.network.zero_grad()
        loss, without = compiled_losses(self.network, crops, facts)
        (LOSS_SCALE * loss).backward()
        self.optimiser.step()
        self.gain.lerp_((without - loss).detach().nan_to_num(0, 0, 0), 0.003)

    def learn(self, rate: float, steps: int) -> None:
        """Only queues the work."""
        with torch.cuda.stream(self.stream):
            self.optimiser.set_rate(rate)
            for _ in range(steps):
                self.graph.replay()
