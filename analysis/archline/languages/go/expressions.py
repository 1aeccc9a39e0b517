"""Resolves the two steps that only Go's access paths have (see `access_paths.py`)."""

from archline.languages.name_lookup.expressions import AccessResolver, ResolvedAccess
from archline.languages.name_lookup.members import member_of


class GoResolver(AccessResolver):
    def _next_step(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess:
        if step == "(":
            return ResolvedAccess(before.type) if before.is_name else self._next_step(scope, before, "[")
        if step[:1] == "{":
            step = step[1:]
            if before.dimensions or (before.type and self._view.memo(member_of, before.type, "[")):
                return self.resolve(scope, f"?{step}")
        return super()._next_step(scope, before, step)

    def _extension(self, scope: str, before: ResolvedAccess, step: str) -> None:
        """Go has none, and the search would be made for every member of a library's type."""
