"""Verbs."""

from ilk.verbs.base import Base


class Families(Base):
    pass
