"""Says in SQL which memories a command sees, which are alive and which are past their lease."""

from dataclasses import dataclass

from curator.model.memory import GLOBAL_PROJECT, LIVING, UNASSIGNED_PROJECT

LIVING_SQL = f"IN {tuple(map(str, LIVING))}"


def past_lease_sql(moment: str) -> str:
    """Return `is_past_lease` as a condition on `memories m`. `moment` is the SQL that gives the time."""
    return f"(m.expires_at <= {moment} AND NOT m.pinned)"


@dataclass(frozen=True, slots=True)
class View:
    """A view is the part of the store that one checkout sees."""

    project_id: int
    checkout_id: int
    undecided_projects: tuple[int, ...] = ()
    """These labels fit this repository and another, so both queue their memories until someone approves."""
    all_projects: bool = False

    @property
    def project_ids(self) -> tuple[int, ...]:
        return (self.project_id, GLOBAL_PROJECT, UNASSIGNED_PROJECT, *self.undecided_projects)

    def judging_checkout(self, project_id: str) -> str:
        """Return SQL for the checkout whose findings count for a memory. Another project's are its own."""
        return (
            "coalesce((SELECT c.id FROM projects p JOIN checkouts c ON c.root = p.root "
            f"WHERE p.id = {project_id} AND p.id <> {self.project_id:d}), {self.checkout_id:d})"
        )

    def sees(self, table: str = "m") -> str:
        """Return an SQL condition on a row of `memories`. A tracked entry shows only where it is checked out."""
        if self.all_projects:
            project, checkout = "IS NOT NULL", ""
        else:
            project = f"IN ({', '.join(map(str, self.project_ids))})"
            checkout = f"AND checkout_id = {self.checkout_id:d}"
        return (
            f"{table}.project_id {project} AND (NOT {table}.tracked OR {table}.status NOT {LIVING_SQL} "
            f"OR EXISTS (SELECT 1 FROM checkout_entries WHERE memory_key = {table}.key {checkout}))"
        )
