"""The guided lessons: scenes as data, and the real runs behind them."""
