"""Verbs."""

from ilk.verbs.base import Base


class Topics(Base):
    pass
