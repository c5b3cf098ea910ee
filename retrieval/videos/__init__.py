"""Videos: follow each plate through the frames, and keep the few frames that show it best."""

from retrieval.videos.clips import Clip, Pass
from retrieval.videos.files import is_video
from retrieval.videos.following import follow_plates, read_clip

__all__ = ["Clip", "Pass", "follow_plates", "is_video", "read_clip"]
