"""What every ranked iterator shares: counting, jumping to a rank, batches and splitting."""

from coursework.ranking.iterator import RankedIterator, Run, guarded, split_ranks

__all__ = ["RankedIterator", "Run", "guarded", "split_ranks"]
