"""The index: how photos are encoded, stored and looked up."""
