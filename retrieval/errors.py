"""Failures that a user can mend. Each message is one line that names the cause."""


class PlateSearchError(Exception):
    """The base of every error that Plate Search raises on purpose."""


class PhotoError(PlateSearchError):
    """A photo or a video is missing, undecodable or past a limit."""


class FolderError(PlateSearchError):
    """A photo folder or a zip cannot be used."""


class StorageError(PlateSearchError):
    """An index or a model is missing, damaged, locked or from another release."""


class SettingsError(PlateSearchError):
    """A setting, a preset's name or a typed plate is not valid."""


class LabelError(PlateSearchError):
    """A job needs labels that the photos do not have, or a file of labels or plates cannot be read."""


class NothingToFindError(LabelError):
    """No labelled query has another photo of its plate in the gallery."""
