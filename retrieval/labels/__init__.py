"""Tell which plate each photo is said to show. Only evaluation and the right/wrong marks use this."""

from retrieval.labels.names import label_photos
from retrieval.labels.values import Labels, plain

__all__ = ["Labels", "label_photos", "plain"]
