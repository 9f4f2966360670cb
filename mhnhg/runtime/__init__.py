"""T5 for inference: its encoder, its decoder and its int8 layers."""
