"""Verbs."""

from ilk.verbs.base import Base


class Clusters(Base):
    pass
