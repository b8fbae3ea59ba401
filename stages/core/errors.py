"""Failures that a user can act on. Each message is one line that names the cause."""


class VidgistError(Exception):
    """The base of every expected failure."""


class InputError(VidgistError):
    """The input is missing, unreadable, unsupported or holds no speech."""


class DownloadError(InputError):
    """A URL could not be fetched."""


class LanguageError(InputError):
    """The text is not in English."""


class ModelError(VidgistError):
    """A model is unavailable or cannot be run."""


class SettingsError(VidgistError):
    """An option or a settings file is wrong."""
