"""Verbs."""

from ilk.verbs.base import Base


class Likeness(Base):
    pass
