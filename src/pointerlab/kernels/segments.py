"""Sequences of unequal length, laid end to end with no padding."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import on_device


def ranges(starts: Array, lengths: Array, step: int = 1) -> Array:
    """`lengths[i]` numbers from each `starts[i]`, one range after another."""
    before = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - step * before, lengths) + step * np.arange(lengths.sum()))


class Segments:
    """Which rows of a tensor belong to which sequence. The lengths stay on the host."""

    def __init__(self, lengths: Array, device: torch.device) -> None:
        self.lengths = lengths.astype(np.int64)
        self.offsets = np.concatenate([[0], np.cumsum(self.lengths)])
        self.longest = int(lengths.max())
        self.device = device

    def __len__(self) -> int:
        return len(self.lengths)

    def tensor(self, values: Array) -> Tensor:
        return on_device(values, self.device)

    @cached_property
    def longest_first(self) -> Array:
        return np.argsort(-self.lengths, kind="stable")

    @cached_property
    def owners(self) -> Tensor:
        """(rows,): the sequence of each row."""
        return self.tensor(np.repeat(np.arange(len(self)), self.lengths))

    @cached_property
    def first_rows(self) -> Tensor:
        return self.tensor(self.offsets[:-1])

    @cached_property
    def last_rows(self) -> Tensor:
        return self.tensor(self.offsets[1:] - 1)

    @cached_property
    def mirrored_rows(self) -> Tensor:
        """(rows,): the order that reverses every sequence."""
        return self.tensor(ranges(self.offsets[1:] - 1, self.lengths, step=-1))

    @cached_property
    def present(self) -> Tensor:
        """(sequences, longest): false at padding."""
        return self.tensor(np.arange(self.longest) < self.lengths[:, None])

    @cached_property
    def padding(self) -> Tensor:
        """(sequences, longest): 0 at a row and −∞ past the last, to add to scores before a softmax."""
        return torch.where(self.present, 0.0, -torch.inf)

    @cached_property
    def places(self) -> Array:
        """(rows,): each row's place in its sequence, from 0."""
        return ranges(np.zeros_like(self.lengths), self.lengths)

    @cached_property
    def one_each(self) -> "Segments":
        """As many sequences, of one row each."""
        return Segments(np.ones(len(self)), self.device)

    @cached_property
    def _padded_rows(self) -> Tensor:
        return self.tensor(ranges(np.arange(len(self)) * self.longest, self.lengths))

    def pad(self, rows: Tensor) -> Tensor:
        """(rows, width) to (sequences, longest, width), with zeros."""
        if len(rows) == len(self) * self.longest:
            return rows.reshape(len(self), self.longest, -1)
        padded = rows.new_zeros(len(self) * self.longest, rows.shape[1])
        return padded.index_copy(0, self._padded_rows, rows).view(len(self), self.longest, -1)

    def unpad(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._padded_rows)
