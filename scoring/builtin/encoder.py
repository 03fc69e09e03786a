"""DINOv2-small's forward pass, in NumPy: torch or an ONNX runtime would be larger than all the rest of Pelicat."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors.numpy import load_file

PATCH, WIDTH, HEADS, LAYERS = 14, 384, 6, 12
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def bicubic(source: int, target: int) -> np.ndarray:
    """The matrix that resamples a row as torch does, which is not as Pillow does: it has no anti-aliasing."""
    centres = (np.arange(target) + 0.5) * source / target - 0.5
    taps = np.floor(centres)[:, None] + np.arange(-1, 3)
    distance = np.abs(taps - centres[:, None])
    near = (1.25 * distance - 2.25) * distance**2 + 1
    far = -0.75 * (((distance - 5) * distance + 8) * distance - 4)
    matrix = np.zeros((target, source), np.float32)
    columns = taps.clip(0, source - 1).astype(int)
    np.add.at(matrix, (np.arange(target)[:, None], columns), np.where(distance <= 1, near, far))
    return matrix


def gelu(values: np.ndarray) -> np.ndarray:
    """The usual tanh form, since NumPy has no erf. It works in place, which takes half the time."""
    gate = values * values
    gate *= 0.0356774
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate


class Encoder:
    """For square pictures that are `side` pixels wide."""

    def __init__(self, path: Path, side: int) -> None:
        self.weights = load_file(path)
        self.side, self.grid = side, side // PATCH
        positions = self.weights["embeddings.position_embeddings"][0]
        trained = round((len(positions) - 1) ** 0.5)
        resample = bicubic(trained, self.grid)
        rows = np.tensordot(resample, positions[1:].reshape(trained, trained, WIDTH), 1)
        self.positions = np.vstack([positions[:1], (resample @ rows).reshape(-1, WIDTH)])

    def linear(self, name: str, tokens: np.ndarray) -> np.ndarray:
        weight = self.weights[f"{name}.weight"]
        result = tokens @ weight.reshape(len(weight), -1).T
        result += self.weights[f"{name}.bias"]
        return result

    def norm(self, name: str, tokens: np.ndarray) -> np.ndarray:
        result = tokens - tokens.mean(axis=1, keepdims=True)
        result /= np.sqrt(np.vecdot(result, result) / WIDTH + 1e-6)[:, None]
        result *= self.weights[f"{name}.weight"]
        result += self.weights[f"{name}.bias"]
        return result

    def embed(self, image: Image.Image) -> np.ndarray:
        pixels = (np.asarray(image, np.float32) / 255 - MEAN) / DEVIATION
        patches = pixels.reshape(self.grid, PATCH, self.grid, PATCH, 3).transpose(0, 2, 4, 1, 3)
        tokens = self.linear("embeddings.patch_embeddings.projection", patches.reshape(self.grid**2, -1))
        return np.vstack([self.weights["embeddings.cls_token"][0], tokens]) + self.positions

    def attend(self, name: str, tokens: np.ndarray) -> np.ndarray:
        def by_head(part: str) -> np.ndarray:
            return self.linear(f"{name}.attention.{part}", tokens).reshape(len(tokens), HEADS, -1).swapaxes(0, 1)

        query = by_head("query") * (WIDTH // HEADS) ** -0.5
        attention = query @ by_head("key").swapaxes(1, 2)
        attention -= attention.max(axis=2, keepdims=True)
        np.exp(attention, out=attention)
        mixed = attention @ by_head("value") / attention.sum(axis=2, keepdims=True)
        return self.linear(f"{name}.output.dense", mixed.swapaxes(0, 1).reshape(len(tokens), WIDTH))

    def layers(self, image: Image.Image) -> Iterator[np.ndarray]:
        """Each layer's tokens under the final norm: the class token, then the patches row by row."""
        tokens = self.embed(image)
        for number in range(LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self.attend(f"{layer}.attention", self.norm(f"{layer}.norm1", tokens))
            tokens += attended * self.weights[f"{layer}.layer_scale1.lambda1"]
            hidden = gelu(self.linear(f"{layer}.mlp.fc1", self.norm(f"{layer}.norm2", tokens)))
            tokens += self.linear(f"{layer}.mlp.fc2", hidden) * self.weights[f"{layer}.layer_scale2.lambda1"]
            yield self.norm("layernorm", tokens)
