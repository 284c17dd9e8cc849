"""The package's exceptions. The native part raises them too."""


class IllegalActionError(ValueError):
    """An action that its mask rules out. The environment or the state is as it was before."""


class OptionError(TypeError, ValueError):
    """A keyword that is not known, or a mode that is not there.

    Libraries that try a keyword fall back on a `TypeError`, and all other bad input is a `ValueError`.
    """
