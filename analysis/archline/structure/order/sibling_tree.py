"""A set of files and the folders that hold them, named as siblings are."""

from collections.abc import Mapping

from archline.structure.order.nesting import Nesting


class SiblingTree:
    def __init__(self, weights: Mapping[str, int], nesting: Nesting) -> None:
        """`weights` has every file, with what it adds to the size of its folders."""
        self.files, self.nesting = weights, nesting
        self.children: dict[str, list[str]] = {"": []}
        self.parents: dict[str, str] = {}
        for name in weights:
            while name and name not in self.parents:
                self.parents[name] = parent = nesting.parent(name)
                self.children.setdefault(parent, []).append(name)
                name = parent
        self.folders = sorted(self.children)  # Each comes before its subfolders.
        self.sizes = self.summed(weights)

    def summed(self, values: Mapping[str, int]) -> dict[str, int]:
        """For each file its value, and for each folder the sum of its files'."""
        sums = dict(values)
        for folder in reversed(self.folders):
            sums[folder] = sum(map(sums.__getitem__, self.children[folder]))
        return sums
