"""A network as the file that app/lib/network/weights.h describes, and back."""

import struct
from pathlib import Path

import numpy as np
import torch
from model import FEATURES, GROUP, Network
from torch import Tensor

VERSION, HEADER_BYTES = 1, 256
LEAST_HALF = 2.0**-14  # CPUs take smaller ones as 0
SAMPLE_SIDE = 12


def header(network: Network) -> bytes:
    fields = b"SRNN" + struct.pack("<2H", VERSION, len(network.layers))
    for layer in network.layers:
        flow = (layer.kind, layer.source, layer.target, layer.adds, layer.rectifies)
        fields += bytes([*flow, layer.inputs // GROUP, layer.outputs // GROUP, 0])
    return fields.ljust(HEADER_BYTES, b"\0")


def in_file_order(network: Network) -> list[Tensor]:
    """Views of all parameters, in the order that kernels/convolution.h describes."""
    views = []
    for weights, biases in zip(network.weights, network.biases, strict=True):
        views += [
            weights.detach().unflatten(1, (-1, GROUP)).permute(1, 3, 4, 0, 2),
            biases.detach(),
        ]
    return views


def halves(numbers: Tensor) -> bytes:
    return bytes((numbers * (numbers.abs() >= LEAST_HALF)).cpu().numpy().astype("<f2").tobytes())


def load(network: Network, path: Path) -> None:
    stored = path.read_bytes()
    if stored[:HEADER_BYTES] != header(network):
        raise ValueError(f"{path} holds other layers, or another version")
    numbers = torch.from_numpy(np.frombuffer(stored, "<f2", offset=HEADER_BYTES).astype(np.float32))
    views = in_file_order(network)
    for view, part in zip(views, numbers.split([v.numel() for v in views]), strict=True):
        view.copy_(part.reshape(view.shape))


def sample(network: Network) -> bytes:
    """For tests/kernels/network.c: facts, features that repeat without end, and the answer."""
    random, copies = torch.Generator().manual_seed(0), 7
    facts = (torch.randn(1, GROUP, generator=random) / 4).half().float()
    features = (
        (torch.randn(1, FEATURES, SAMPLE_SIDE, SAMPLE_SIDE, generator=random) / 2).half().float()
    )
    with torch.no_grad():
        answer = network(features.repeat(1, 1, copies, copies), facts)
    middle = slice(copies // 2 * SAMPLE_SIDE, (copies // 2 + 1) * SAMPLE_SIDE)
    return halves(facts) + halves(features) + halves(answer[..., middle, middle])


def save(network: Network, path: Path) -> None:
    """Also writes the sample, beside it."""
    path.write_bytes(header(network) + b"".join(map(halves, in_file_order(network))))
    rounded = Network(network.layers)
    load(rounded, path)
    path.with_suffix(".sample").write_bytes(sample(rounded))
