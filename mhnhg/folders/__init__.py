"""Models as they are stored: manifests, finding, reading, writing and migrating them."""
