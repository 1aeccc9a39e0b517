"""The findings that need no settings: `upward-import` and `import-cycle`."""
