"""The stages of `generate`, which `pipeline` calls in turn."""
