"""The real signatures of Paddle and PyTorch, known without importing either."""
