"""Resolves the two steps that only Go's access paths have (see `access_paths.py`)."""

from archline.languages.name_lookup.expressions import NOTHING, AccessResolver, ResolvedAccess
from archline.languages.name_lookup.members import member_of
from archline.languages.name_lookup.type_names import NO_IMPORT


class GoResolver(AccessResolver):
    def _next_step(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess:
        if step == "(":
            return ResolvedAccess(before.type) if before.is_name else self._next_step(scope, before, "[")
        if not (before.type or before.dimensions or step == "]") and before.statement == NO_IMPORT:
            return NOTHING  # Most are a library's. Only an import can name a package of the workspace.
        found = super()._next_step(scope, before, step.removeprefix("{"))
        if step[:1] == "{" and not found.used and self._has_elements(before):
            return self.resolve(scope, f"?{step[1:]}")
        return found

    def _has_elements(self, value: ResolvedAccess) -> bool:
        return bool(value.dimensions or (value.type and self._view.memo(member_of, value.type, "[")))

    def _extension(self, scope: str, before: ResolvedAccess, step: str) -> None:
        """Go has none, and the search would be made for every member of a library's type."""
