"""Everything neural: model folders, decoding and training."""
