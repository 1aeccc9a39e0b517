"""The findings that hold the product to what its build declares. See docs/build-modules.md."""
