cimport cython

from ..._core._core cimport State
from ..._engine._position cimport Position
from ..._play._play cimport Referee
from ..network._network cimport Judge, Networks
from ..network.worth cimport Worth

@cython.final
cdef class Coach:  # Coach(rules, model=None): a Judge and all that it needs, for one thread
    cdef Networks networks
    cdef Referee referee
    cdef Judge* judge

    # Gets the Judge ready for a State of these rules, and for what follows from it. Positions
    # from an earlier call may no longer be used. `judge.referee` is NULL if the kernel will do.
    cdef int load(self, Position* at, State state) except -1
    # A Worth in the units that users see, by player.
    cdef tuple values_of(self, const Worth* worth)
