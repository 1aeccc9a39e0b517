"""TypeScript and JavaScript, with JSX and the scripts of Vue, Svelte, Astro and MDX files."""
