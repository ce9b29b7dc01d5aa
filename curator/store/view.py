"""Which memories a command sees."""

from dataclasses import dataclass

from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT

LIVING_SQL = "IN ('candidate', 'active')"


@dataclass(frozen=True, slots=True)
class View:
    """The store as seen from one checkout."""

    project_id: int
    checkout_id: int
    undecided_projects: tuple[int, ...] = ()
    """Labels that fit this repository and another: queued in both until someone approves."""
    all_projects: bool = False

    @property
    def project_ids(self) -> tuple[int, ...]:
        return (self.project_id, GLOBAL_PROJECT, UNASSIGNED_PROJECT, *self.undecided_projects)

    def sees(self, table: str = "m") -> str:
        """An SQL condition on a row of `memories`. A tracked entry shows only where it is checked out."""
        if self.all_projects:
            project, checkout = "IS NOT NULL", ""
        else:
            project = f"IN ({', '.join(map(str, self.project_ids))})"
            checkout = f"AND checkout_id = {self.checkout_id:d}"
        return (
            f"{table}.project_id {project} AND (NOT {table}.tracked OR {table}.status NOT {LIVING_SQL} "
            f"OR EXISTS (SELECT 1 FROM checkout_entries WHERE memory_key = {table}.key {checkout}))"
        )
