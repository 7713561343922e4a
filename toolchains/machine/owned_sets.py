"""The library sets that serve only the jobs of one owner, such as a benchmark."""

from dataclasses import replace

from toolchains.job import Fault, FaultError
from toolchains.language import Language, Toolchain
from toolchains.libraries import storage
from toolchains.libraries.library_set import LibrarySet


class OwnedSets:
    """The owners' sets that suit a toolchain, as they were at creation.

    A damaged one stops only its owner.
    """

    def __init__(self, language: Language, toolchain: Toolchain) -> None:
        self.by_owner: dict[str, tuple[LibrarySet, ...]] = {}
        self._faults: dict[str, Fault] = {}
        if language.ecosystem is None or language.virtualenv:
            return
        interface = language.binary_interface(toolchain)
        for owner in storage.owners(language.ecosystem):
            try:
                sets = storage.installed(language.ecosystem, owner)
            except FaultError as error:
                self._faults[owner] = error.fault
                continue
            if suitable := tuple(
                library_set for library_set in sets if library_set.record.compiler == interface
            ):
                self.by_owner[owner] = suitable

    @property
    def all(self) -> list[LibrarySet]:
        return [library_set for sets in self.by_owner.values() for library_set in sets]

    @property
    def states(self) -> dict[str, str]:
        """For each owner, a text that changes whenever its sets do."""
        folders = {
            owner: str([library_set.folder for library_set in sets]) for owner, sets in self.by_owner.items()
        }
        return folders | {owner: fault.message for owner, fault in self._faults.items()}

    def added_to(self, toolchain: Toolchain, owner: str) -> Toolchain:
        """Returns the toolchain with an owner's sets before the shared ones."""
        if fault := self._faults.get(owner):
            raise FaultError(fault.cause, fault.message)
        of_owner = self.by_owner.get(owner)
        return replace(toolchain, sets=(*of_owner, *toolchain.sets)) if of_owner else toolchain
