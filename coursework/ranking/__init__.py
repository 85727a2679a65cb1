"""What every ranked iterator shares: counting, jumping to a rank, batches and splitting."""

from coursework.ranking.batches import Batch, BatchFiller
from coursework.ranking.iterator import RankedIterator, Run, checked_chain, split_ranks, stepped

__all__ = [
    "Batch",
    "BatchFiller",
    "RankedIterator",
    "Run",
    "checked_chain",
    "split_ranks",
    "stepped",
]
