"""What every ranked iterator shares: counting, jumping to a rank, batches and splitting."""

from coursework.ranking.batches import Batch, Kernel
from coursework.ranking.iterator import RankedIterator
from coursework.ranking.splitting import Run, split_ranks

__all__ = ["Batch", "Kernel", "RankedIterator", "Run", "split_ranks"]
